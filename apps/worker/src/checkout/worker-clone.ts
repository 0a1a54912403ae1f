import { existsSync } from "node:fs";
import { mkdir, readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { objectId, snapshot } from "@wheelhouse/core/changes/types";
import { buildFolder, replaceFile } from "./drafts.ts";
import { runInCheckout } from "./in-checkout.ts";
import { type Checkout, pathsOf } from "./paths.ts";
import { reviveCheckout } from "./reclaim.ts";
import { recordBase, recordedBase } from "./recorded-base.ts";
import { type Conflict, readConflict } from "./scripts/merging.ts";
import { runScript } from "./scripts/run-script.ts";
import { readSnapshot, type Snapshot, takeSnapshot } from "./snapshots.ts";

type Merge = { status: "merged"; files: string[]; upTo: Snapshot } | Conflict;

const workerOf = ({ spaceId }: Checkout, workerId: string): Checkout => ({ spaceId, conversationId: workerId });

// The snapshot is of the copy, so the two agree even if the parent changes meanwhile.
const copy = `
cp -a ${process.platform === "darwin" ? "-c" : "--reflink=auto"} "$source/." .
if [ ! -L .git ]; then rm -f .git/index.lock; fi
scan
say_snapshot
`;

/** Gives the worker a private copy of all the parent's files, and returns its starting point, also when repeated. */
export async function cloneForWorker(parent: Checkout, workerId: string, signal: AbortSignal): Promise<Snapshot> {
  const worker = workerOf(parent, workerId);
  const { dir, home, state, store } = pathsOf(worker);
  const startFile = join(state, "start");
  await reviveCheckout(worker);
  if (!existsSync(dir)) {
    await reviveCheckout(parent);
    await recordBase(worker, await recordedBase(parent));
    await mkdir(pathsOf(parent).state, { recursive: true });
    await symlink(parent.conversationId, store).catch((error) => {
      if (error.code !== "EEXIST") throw error;
    });
    await buildFolder(parent.spaceId, dir, async (draft) => {
      const output = await runScript(worker, copy, { dir: draft, source: pathsOf(parent).dir, writes: true, signal });
      if (!existsSync(dir)) await replaceFile(startFile, JSON.stringify(readSnapshot(output)));
    });
  }
  await mkdir(home, { recursive: true });
  return snapshot.parse(JSON.parse(await readFile(startFile, "utf8")));
}

/** A caller that crashed comes back with its old `since`. This remembers the tree that has taken its place. */
async function progressOf(parent: Checkout, workerId: string, since: Snapshot) {
  const file = join(pathsOf(parent).state, "merged", workerId);
  const [asked, reached] = existsSync(file) ? (await readFile(file, "utf8")).split(" ") : [];
  return {
    from: objectId.parse(asked === since.id ? reached : since.tree),
    reach: (tree: string) => replaceFile(file, `${since.id} ${tree}`),
  };
}

const merge = `
git diff-tree -r -z --name-only -G'^(<{7,} the-worker|>{7,} the-conversation)' "$from" "$to" >"$tmp/conflicts"
if [ -s "$tmp/conflicts" ]; then
  report_conflicts <<<"These files of the worker still hold conflict markers. It must resolve them first."
fi
mend
scan
merge_trees "$from" the-conversation the-worker "$to"
stop_at_conflicts
stop_at_ignored_files "$merged"
write_files "$merged"
say clean
git diff-tree -r -z --name-only "$since" "$to"
say ""
`;

/** Merges what the worker has changed into the parent's files, or else changes nothing. `upTo` is the next `since`. */
export async function mergeWorker(parent: Checkout, workerId: string, since: Snapshot): Promise<Merge> {
  const upTo = await takeSnapshot(workerOf(parent, workerId));
  const { from, reach } = await progressOf(parent, workerId, since);
  if (upTo.tree === from && from === since.tree) return { status: "merged", files: [], upTo };
  const values = { from, to: upTo.tree, since: objectId.parse(since.tree) };
  const output = await runInCheckout(parent, merge, { writes: true, values });
  const conflict = readConflict(output);
  if (conflict) return conflict;
  await reach(upTo.tree);
  return { status: "merged", files: output.list(), upTo };
}

const sync = `
mend
scan
merge_trees "$from" the-worker the-conversation "$to"
write_files "$merged"
cat "$tmp/conflicts"
say ""
`;

/**
 * Merges the parent's files into the worker's, with conflict markers for the worker to resolve. A conflict that takes
 * no markers (a binary file, or a change against a deletion) leaves the worker's or the surviving version.
 */
export async function syncWorker(
  parent: Checkout,
  workerId: string,
  since: Snapshot,
): Promise<{ since: Snapshot; conflicts: string[] }> {
  const worker = workerOf(parent, workerId);
  await mkdir(pathsOf(worker).home, { recursive: true });
  const [present, { from, reach }] = await Promise.all([takeSnapshot(parent), progressOf(parent, workerId, since)]);
  const output = await runInCheckout(worker, sync, { writes: true, values: { from, to: present.tree } });
  await reach(present.tree);
  return { since: present, conflicts: output.list() };
}

/** The worker's unmerged work, for `git apply`. Empty if it has none. */
export async function workerPatch(parent: Checkout, workerId: string, since: Snapshot): Promise<Buffer> {
  const worker = workerOf(parent, workerId);
  const { from } = await progressOf(parent, workerId, since);
  return (await runInCheckout(worker, `scan; print_patch "$from" "$tree"`, { values: { from } })).rest();
}
