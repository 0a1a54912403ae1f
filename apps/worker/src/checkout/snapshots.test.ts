import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createCheckout } from "./create-checkout.ts";
import { readLoss } from "./loss.ts";
import { pathsOf } from "./paths.ts";
import { reclaimCheckout } from "./reclaim.ts";
import { changedBetween, fileAt, restoreSnapshot, takeSnapshot } from "./snapshots.ts";
import { never, oddNames, startCheckout } from "./test-checkout.ts";

test("a snapshot holds new and changed files of any name, and leaves the agent's index alone", async () => {
  const { checkout, dir, write, remove } = await startCheckout({ a: "one", b: "two" });
  const before = await takeSnapshot(checkout);
  const index = readFileSync(join(dir, ".git/index"));
  write({ a: "uno", ".env": "x", ".wheelhouse/x": "", ".git/index.lock": "" });
  write(Object.fromEntries(oddNames.map((name) => [name, name])));
  remove("b");
  const [after, ...others] = await Promise.all([1, 2, 3].map(() => takeSnapshot(checkout)));
  expect(others).toEqual([after, after]);
  const changed = await changedBetween(checkout, before.tree, after.tree);
  expect(Object.fromEntries(changed.map(({ path, status }) => [path, status]))).toEqual({
    a: "modified",
    b: "deleted",
    ...Object.fromEntries(oddNames.map((name) => [name, "added"])),
  });
  for (const name of oddNames) expect(await fileAt(checkout, after.tree, name)).toBe(name);
  expect(await fileAt(checkout, after.tree, "b")).toBeNull();
  expect(readFileSync(join(dir, ".git/index"))).toEqual(index);
  await restoreSnapshot(checkout, before);
  expect(await takeSnapshot(checkout)).toEqual(before);
});

test("restoring brings back files, branch and commits that the agent has reset and pruned", async () => {
  const { checkout, dir, git, write, read, remove } = await startCheckout({ a: "one", "d/e": "deep" });
  write({ a: "two" });
  await git("commit", "-am", "Two");
  write({ draft: "new", ".env": "old" });
  const snapshot = await takeSnapshot(checkout);
  const status = await git("status", "--porcelain", "--branch");
  await git("reset", "--hard", "HEAD~");
  await git("switch", "-c", "elsewhere");
  await git("reflog", "expire", "--expire=now", "--all");
  await git("gc", "--prune=now");
  for (const path of ["draft", "d"]) remove(path);
  symlinkSync("/tmp", join(dir, "d"));
  write({ "draft/inner": "", later: "", ".env": "new" });

  await restoreSnapshot(checkout, snapshot);
  expect(["a", "draft", "d/e", "later", ".env"].map(read)).toEqual(["two", "new", "deep", null, "new"]);
  expect(await git("status", "--porcelain", "--branch")).toBe(status);
  expect(await git("rev-parse", "HEAD")).toBe(snapshot.head);
  await git("fsck", "--strict");
});

test("a file that is ignored before or after a restore stays, and one that git tracks counts though ignored", async () => {
  const { checkout, git, write, read } = await startCheckout({});
  write({ ".env": "secret" });
  const before = await takeSnapshot(checkout);
  write({ "dist/x": "built" });
  await takeSnapshot(checkout);
  write({ ".gitignore": "dist\n", "dist/kept": "tracked" });
  await git("add", "-f", "dist/kept");
  const changed = await changedBetween(checkout, before.tree, (await takeSnapshot(checkout)).tree);
  expect(changed.map(({ path }) => path)).toEqual([".env", ".gitignore", "dist/kept"]);
  await restoreSnapshot(checkout, before);
  expect([".env", "dist/x", "dist/kept"].map(read)).toEqual(["secret", "built", null]);
});

test("the files of a repository that a generator made inside the checkout count like any others", async () => {
  const { checkout, git, write } = await startCheckout({});
  const before = await takeSnapshot(checkout);
  await git("init", "app");
  write({ "app/index.js": "" });
  const { tree } = await takeSnapshot(checkout);
  expect(await changedBetween(checkout, before.tree, tree)).toEqual([{ path: "app/index.js", status: "added" }]);
});

test("a reclaimed checkout comes back with all but its bulky ignored folders", async () => {
  const { checkout, space, dir, git, write, read, remove } = await startCheckout({ a: "one", b: "two" });
  const first = await takeSnapshot(checkout);
  write({ a: "committed" });
  await git("commit", "-am", "Work");
  await git("init", "app");
  remove("b");
  const kept = { "-new\nfile": "x", ".env": "1", "c/.env": "2", ".wheelhouse/a.png": "3", "app/x": "4" };
  write({ ...kept, "c/node_modules/big": Buffer.alloc(6e6, 1) });
  const [snapshot, status] = [await takeSnapshot(checkout), await git("status", "--porcelain", "--branch")];

  await reclaimCheckout(checkout, async () => false);
  expect([existsSync(dir), await readLoss(checkout)]).toEqual([true, undefined]);
  for (const _ of ["once", "again"]) await reclaimCheckout(checkout, async () => true);
  expect((await readLoss(checkout)).dropped).toContain("c/node_modules/");
  expect([dir, pathsOf(checkout).home].map(existsSync)).toEqual([false, false]);
  await createCheckout(space, checkout.conversationId, never);
  expect(Object.keys(kept).map(read)).toEqual(Object.values(kept));
  expect(["c/node_modules", "app/.git"].map((path) => existsSync(join(dir, path)))).toEqual([false, true]);
  expect(await git("status", "--porcelain", "--branch")).toBe(status);
  expect(await takeSnapshot(checkout)).toEqual(snapshot);
  await restoreSnapshot(checkout, first);
  expect(["a", "b"].map(read)).toEqual(["one", "two"]);
});

test("the checkout's own record of its branch cannot lead a restore to write elsewhere", async () => {
  const { checkout, dir, read } = await startCheckout({ a: "one" });
  writeFileSync(join(dir, ".git/HEAD"), "ref: refs/heads/../../../a\n");
  await restoreSnapshot(checkout, await takeSnapshot(checkout));
  expect([read("a"), read(".git/HEAD")]).toEqual(["one", `ref: refs/heads/wheelhouse/${checkout.conversationId}\n`]);
});
