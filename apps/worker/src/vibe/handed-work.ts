import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { objectId, type Snapshot } from "@wheelhouse/core/changes/types";
import { type Checkout, pathsOf } from "../checkout/paths.ts";
import { runScript } from "../checkout/scripts/run-script.ts";
import { readSnapshot } from "../checkout/snapshots.ts";

// A worker's copy holds work that others have not committed. If git took that out of the copy, a merge would read it as
// the worker's deletion, and take it out of the conversation too.

const commit = `
require_plain_git
read_head
keep_commits
handed=$parent
if [ "$(git rev-parse "$parent^{tree}")" != "$files" ]; then
  handed=$(plain_commit "$files" -p "$parent" -m "The conversation's work so far")
fi
if [ "$handed" != "$head" ]; then
  move_head "$handed"
  reset_index "$handed"
fi
echo "$handed" >"$state/handed"
`;

/** Puts the copy on a commit of the conductor's files, where `git clean`, `reset` and `stash` leave them alone. */
export async function commitHandedWork(worker: Checkout, { tree, head }: Snapshot): Promise<void> {
  await runScript(worker, commit, {
    writes: true,
    values: { files: objectId.parse(tree), parent: objectId.parse(head) },
  });
}

const findFork = `
read_head
keep_commits
read -r handed <"$state/handed"
fork=$(git merge-base "$handed" "$head") || fork=$base
if [ "$fork" = "$handed" ]; then say stayed; exit; fi
say left "$fork" "$(git rev-parse "$fork^{tree}")" "$fork"
`;

/** Once after each run: if the worker has switched to a branch without that commit, its changes count from the fork. */
export async function followSwitch(worker: Checkout, countFrom: (fork: Snapshot) => Promise<unknown>): Promise<void> {
  const mark = join(pathsOf(worker).state, "handed");
  if (!existsSync(mark)) return;
  const output = await runScript(worker, findFork);
  if (output.field() === "left") await countFrom(readSnapshot(output));
  await rm(mark);
}
