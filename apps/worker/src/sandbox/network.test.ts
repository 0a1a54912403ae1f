import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { spawnIsolated } from "./spawn-isolated.ts";
import { shellFolders, testShell } from "./test-shell.ts";

// Every name leads to this machine, so that no test depends on a resolver or reaches anything but its own servers.
vi.mock("node:dns/promises", () => ({ lookup: async () => [{ address: "127.0.0.1", family: 4 }] }));

beforeEach(() => {
  vi.unstubAllEnvs();
  for (const name of Object.keys(process.env).filter((name) => /proxy|^npm_config|^pip_/i.test(name)))
    vi.stubEnv(name, "");
  vi.stubEnv("npm_config_userconfig", "/dev/null");
  vi.stubEnv("npm_config_globalconfig", "/dev/null");
});

async function serve(answer = (_request): string | Buffer => "from the host") {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    response.end(answer(request));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, "listening");
  return { port: server.address().port, requests, server };
}

async function serveRegistry() {
  const { run, dir } = testShell();
  writeFileSync(join(dir, "package.json"), '{"name":"tiny","version":"1.0.0"}');
  writeFileSync(join(dir, "index.js"), "module.exports = 'installed';");
  await run("tar czf tiny.tgz --transform 's,^,package/,' package.json index.js");
  return serve(({ url, headers }) => {
    if (url.endsWith(".tgz")) return readFileSync(join(dir, "tiny.tgz"));
    const version = { name: "tiny", version: "1.0.0", dist: { tarball: `http://${headers.host}/tiny.tgz` } };
    return JSON.stringify({ name: "tiny", "dist-tags": { latest: "1.0.0" }, versions: { "1.0.0": version } });
  });
}

const install = (flags = "") => `npm install --silent --no-audit ${flags} tiny && node -p 'require("tiny")'`;

test("npm installs from an allowed registry", async () => {
  const { port } = await serveRegistry();
  const { run } = testShell({ allowedHosts: [`127.0.0.1:${port}`] });
  expect((await run(install(`--registry http://127.0.0.1:${port}`))).output).toBe("installed\n");
});

test("the host's own registry stands in for the public one, and its password stays outside", async () => {
  const { port } = await serveRegistry();
  vi.stubEnv("npm_config_registry", `http://me:host-password@registry.test:${port}/`);
  const { run } = testShell({ allowedHosts: ["registry.npmjs.org"] });
  expect((await run(install())).output).toBe("installed\n");
  expect((await run("env; cat /etc/npmrc")).output).not.toContain("host-password");
  expect((await testShell().run(`curl -s http://registry.test:${port}/tiny`)).output).toContain("is not among");
});

test("an unlisted server is refused by name, and hears nothing", async () => {
  const { port, requests } = await serve();
  const { run } = testShell();
  for (const [flags, host] of [
    ["", "127.0.0.1"],
    ["-p", "localhost"],
    ["-f", "shop.test"],
    ["-p", "shop.test"],
  ]) {
    const { output, exitCode } = await run(`curl -s ${flags} http://${host}:${port}`);
    expect(output).toMatch(new RegExp(`${host}:${port}.* is not among this space's allowed hosts`));
    expect(exitCode).not.toBe(0);
  }
  expect((await run(`curl -s --noproxy '*' http://127.0.0.1:${port}`)).exitCode).toBe(7);
  expect(requests).toEqual([]);
});

test("a listed loopback port is reached by any client, and so is the command's own server", async () => {
  const { port } = await serve();
  const { run } = testShell({ allowedHosts: [`localhost:${port}`] });
  for (const flags of ["", "-p", "--noproxy '*'"]) {
    expect((await run(`curl -s ${flags} http://127.0.0.1:${port}`)).output).toBe("from the host");
  }
  await run(`node -e 'http.createServer((q, s) => q.pipe(s)).listen(3000)' &`);
  await run("until curl -s localhost:3000; do sleep 0.05; done");
  expect((await run("curl -s -d own localhost:3000; curl -sp -d own 127.0.0.1:3000")).output).toBe("ownown");
});

test("a name that leads to a private address is refused until that address is listed", async () => {
  const { port, requests } = await serve();
  const curl = `curl -s http://api.shop.test:${port}`;
  const named = `*.shop.test:${port}`;
  expect((await testShell({ allowedHosts: [named] }).run(curl)).output).toContain("leads to a private address");
  expect(requests).toEqual([]);
  expect((await testShell({ allowedHosts: [named, `127.0.0.1:${port}`] }).run(curl)).output).toBe("from the host");
});

test("traffic goes through the host's proxy, whose password stays outside", async () => {
  const target = await serve();
  const proxy = await serve(({ url }) => `proxied ${url}`);
  proxy.server.on("connect", (request, socket) => {
    proxy.requests.push(request);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.once("data", () => socket.end("HTTP/1.0 200 OK\r\n\r\ntunnelled"));
  });
  vi.stubEnv("HTTPS_PROXY", `http://me:proxy-password@127.0.0.1:${proxy.port}`);
  vi.stubEnv("NO_PROXY", ".near.test");
  const { run } = testShell({ allowedHosts: [`*.test:${target.port}`, `127.0.0.1:${target.port}`] });
  const url = `http://far.test:${target.port}/`;
  expect((await run(`curl -s ${url}; curl -sp ${url}`)).output).toBe(`proxied ${url}tunnelled`);
  const login = `Basic ${btoa("me:proxy-password")}`;
  expect(proxy.requests.map(({ headers }) => headers["proxy-authorization"])).toEqual([login, login]);
  expect((await run(`curl -s http://a.near.test:${target.port}`)).output).toBe("from the host");
  expect((await run("env")).output).not.toContain("proxy-password");
});

test("the host's certificates are trusted, without a key kept beside them", async () => {
  const bundle = join(shellFolders().dir, "bundle.pem");
  const pem = (kind) => `-----BEGIN ${kind}-----\nAAAA\n-----END ${kind}-----`;
  writeFileSync(bundle, `${pem("PRIVATE KEY")}\n${pem("CERTIFICATE")}\n`);
  vi.stubEnv("SSL_CERT_FILE", bundle);
  expect((await testShell().run("cat $SSL_CERT_FILE")).output).toBe(pem("CERTIFICATE"));
});

test("a one-off program has a network only when it is given one", async () => {
  const { port } = await serve();
  async function curl(network?) {
    const { child } = await spawnIsolated(["curl", "-s", `127.0.0.1:${port}`], { dir: shellFolders().dir, network });
    child.stderr.resume();
    return text(child.stdout);
  }
  expect(await curl()).toBe("");
  expect(await curl({ allowedHosts: [`127.0.0.1:${port}`] })).toBe("from the host");
});
