import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { BlockList, connect, isIP, type Socket } from "node:net";
import { connect as connectTls } from "node:tls";
import { messageOf } from "@wheelhouse/core/refusal";
import { isAllowed } from "@wheelhouse/core/sandbox/hosts";
import { isLoopback, type Target } from "@wheelhouse/core/sandbox/target";
import { type HostSettings, publicNpm, publicPip } from "./host-settings.ts";
import { type Route, targetOf } from "./relay.ts";

const privateRanges = new BlockList();
for (const range of [
  ...["0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.0.0.0/24"],
  ...["192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/3", "::/96", "64:ff9b:1::/48", "fc00::/7", "fe80::/9", "ff00::/8"],
]) {
  const [network = "", prefix] = range.split("/");
  privateRanges.addSubnet(network, Number(prefix), isIP(network) === 6 ? "ipv6" : "ipv4");
}

const authorityOf = ({ host, port }: Target) => `${host}:${port}`;
const bare = (host: string) => host.replace(/^\[|\]$/g, "");

/** The host's own registries, as entries. Each stands in for the public one, so it is open only when that one is. */
export function hostRegistries(allowedHosts: string[], { npmRegistry, pipIndex }: HostSettings): string[] {
  const pairs = [
    [npmRegistry, publicNpm],
    [pipIndex, publicPip],
  ] as const;
  return pairs
    .filter((pair) => pair.some((url) => isAllowed(allowedHosts, targetOf(url))))
    .map(([own]) => authorityOf(targetOf(own)));
}

/** Decides whether a sandbox may reach the target, and connects if so. */
export async function routeOut(target: Target, allowedHosts: string[], settings: HostSettings): Promise<Route> {
  const name = [80, 443].includes(target.port) ? target.host : authorityOf(target);
  const isRegistry = isAllowed(hostRegistries(allowedHosts, settings), target);
  if (!isRegistry && !isAllowed(allowedHosts, target)) {
    const problem = isLoopback(target.host) ? `Nothing in the sandbox listens on ${name}, and it` : name;
    return { status: 403, reason: `${problem} is not among this space's allowed hosts. An admin can add it.` };
  }
  try {
    const proxy = proxyFor(target, settings);
    const addresses = await lookup(bare(target.host), { all: true }).catch((error: unknown) => {
      // Behind a proxy, often only the proxy can resolve outside names.
      if (proxy) return [];
      throw error;
    });
    const unlisted = addresses
      .filter(({ address, family }) => privateRanges.check(address, family === 6 ? "ipv6" : "ipv4"))
      .map(({ address, family }) => ({ host: family === 6 ? `[${address}]` : address, port: target.port }))
      .find((address) => !isAllowed(allowedHosts, address));
    if (unlisted && !isRegistry) {
      const way = `An admin can add ${authorityOf(unlisted)} to this space's allowed hosts.`;
      return { status: 403, reason: `${name} leads to a private address. ${way}` };
    }
    if (proxy) return await throughProxy(proxy);
    // To the addresses that were checked: a second look-up could answer differently.
    const socket = connect({
      host: bare(target.host),
      port: target.port,
      autoSelectFamily: true,
      lookup: (_host, _options, answer) => process.nextTick(answer, null, addresses),
    });
    return { socket: await connected(socket) };
  } catch (error) {
    return { status: 502, reason: `${name} could not be reached: ${messageOf(error) || "connection refused"}.` };
  }
}

function proxyFor(target: Target, { httpProxy, httpsProxy, noProxy }: HostSettings): URL | undefined {
  const exempt = noProxy.map((entry) => entry.replace(/^\*?\./, "")).flatMap((entry) => [entry, `*.${entry}`]);
  if (isLoopback(target.host) || noProxy.includes("*")) return undefined;
  if (isAllowed([...exempt, ...exempt.map((entry) => `${entry}:${target.port}`)], target)) return undefined;
  return target.port === 80 ? httpProxy : httpsProxy;
}

async function throughProxy(proxy: URL): Promise<Route> {
  const address = { host: bare(proxy.hostname), port: targetOf(proxy).port };
  const servername = isIP(address.host) ? undefined : address.host;
  const login = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString("base64");
  return {
    socket: await connected(proxy.protocol === "https:" ? connectTls({ ...address, servername }) : connect(address)),
    proxyHeaders: proxy.username ? { "proxy-authorization": `Basic ${login}` } : {},
  };
}

async function connected(socket: Socket): Promise<Socket> {
  const timer = setTimeout(() => socket.destroy(new Error("no answer in 20 seconds")), 20_000).unref();
  await once(socket.setNoDelay(), "connect").finally(() => clearTimeout(timer));
  return socket.on("error", () => socket.destroy());
}
