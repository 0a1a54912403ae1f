import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { sealCredential } from "@wheelhouse/core/repository/credential";
import { startGitServer } from "@wheelhouse/testing/git-server";
import { commitFiles, git, makeRepository } from "@wheelhouse/testing/repository";
import { afterAll, expect, test } from "vitest";
import { inWorkspace } from "../runs/workspace.ts";
import { createCheckout } from "./create-checkout.ts";
import { pathsOf } from "./paths.ts";
import { reclaimCheckout } from "./reclaim.ts";
import { never, startCheckout } from "./test-checkout.ts";

const [server, elsewhere] = await Promise.all([startGitServer(), startGitServer()]);
afterAll(() => Promise.all([server.close(), elsewhere.close()]));
const sealedCredential = sealCredential({ kind: "token", token: server.token });

/** Each submodule is a path, an address and the repository whose present commit it is at. */
async function addSubmodules(repository, submodules) {
  for (const [path, url, source] of submodules) {
    await git(repository, "config", "--file=.gitmodules", `submodule.${path}.path`, path);
    await git(repository, "config", "--file=.gitmodules", `submodule.${path}.url`, url);
    const commit = await git(source, "rev-parse", "HEAD");
    await git(repository, "update-index", "--add", "--cacheinfo", `160000,${commit},${path}`, ".gitmodules");
  }
  await git(repository, "commit", "--message", "Add submodules");
}

test("submodules beside the repository are there at their commits, and no other host hears of the token", async () => {
  const [lib, inner, other] = await Promise.all(["lib", "inner", "other"].map((text) => makeRepository({ a: text })));
  await addSubmodules(lib, [["inner", `../${basename(inner)}.git`, inner]]);
  const talk = await startCheckout({}, async (source) => {
    await addSubmodules(source, [
      ["away", `${elsewhere.origin}/other.git`, other],
      ["gone", "../gone.git", other],
      ["vendor/my.lib", `../${basename(lib)}.git`, lib],
    ]);
    await commitFiles(lib, { a: "newer" });
    const [{ url }] = await Promise.all([source, lib, inner].map(server.publish));
    return { repoUrl: url, sealedCredential };
  });
  expect(await talk.ask("list-changes")).toMatchObject({ fileCount: 0 });

  await reclaimCheckout(talk.checkout, async () => true);
  const command = `git submodule --quiet update --init vendor 2>/dev/null && git status --short &&
    git -C vendor/my.lib/inner show HEAD:a && cat vendor/my.lib/a`;
  const ran = await inWorkspace(talk.space, talk.checkout.conversationId, { readOnly: false }, ({ shell }) =>
    shell.run(command, { timeoutSeconds: 60 }),
  );
  expect(ran.output).toBe("innerlib");

  server.requests.length = 0;
  expect((await createCheckout(talk.space, "second", never)).unfetched).toEqual([
    expect.stringMatching(/^away: Only an address relative/),
    expect.stringMatching(/^gone: .*was not found/),
  ]);
  expect(server.requests.filter(({ url }) => url.includes(basename(lib)))).toEqual([]);
  expect(elsewhere.requests).toEqual([]);
});

test("a repository on the server's disk cannot have its neighbour read", async () => {
  const neighbour = await makeRepository({ secret: "" });
  const { space } = await startCheckout({}, (source) =>
    addSubmodules(source, [["lib", `../${basename(neighbour)}`, neighbour]]),
  );
  expect((await createCheckout(space, "second", never)).unfetched).toHaveLength(1);
  expect(readdirSync(join(pathsOf({ spaceId: space.id, conversationId: "second" }).dir, "lib"))).toEqual([]);
});
