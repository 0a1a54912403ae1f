import { rm } from "node:fs/promises";
import { join } from "node:path";
import { objectId, type Snapshot } from "@wheelhouse/core/changes/types";
import type { DiffSize } from "@wheelhouse/core/vibe/worker";
import { runInCheckout } from "../checkout/in-checkout.ts";
import { type Checkout, pathsOf } from "../checkout/paths.ts";
import { readSnapshot } from "../checkout/snapshots.ts";

const survey = `
scan
say_snapshot
fork= handed=
if [ -f "$state/handed" ]; then
  read -r handed <"$state/handed"
  if [ "$handed" != "$head" ]; then fork=$(git merge-base "$handed" "$head") || fork=$base; fi
fi
if [ -n "$fork" ] && [ "$fork" != "$handed" ]; then
  from=$(git rev-parse "$fork^{tree}")
  say left "$fork" "$from" "$fork"
else
  say stayed
fi
git diff-tree -r -M --shortstat "$from" "$tree"
`;

function sizeIn(shortstat: string): DiffSize {
  const count = (word: string) => Number(shortstat.match(`(\\d+) ${word}`)?.[1] ?? 0);
  return { files: count("file"), added: count("insertion"), removed: count("deletion") };
}

/**
 * Reads a worker's copy after a run. If the worker has switched to a branch without the commit of the files that it was
 * handed, its changes count from the fork, or a merge would take the others' work out of the conversation.
 */
export async function readOutcome(
  worker: Checkout,
  since: Snapshot,
  countFrom: (fork: Snapshot) => Promise<unknown>,
): Promise<{ upTo: Snapshot; size: DiffSize }> {
  const output = await runInCheckout(worker, survey, { values: { from: objectId.parse(since.tree) } });
  const upTo = readSnapshot(output);
  if (output.field() === "left") await countFrom(readSnapshot(output));
  await rm(join(pathsOf(worker).state, "handed"), { force: true });
  return { upTo, size: sizeIn(output.rest().toString()) };
}
