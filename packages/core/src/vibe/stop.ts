import type { Named } from "../conversation/entry.ts";
import { stopRun } from "../conversation/runs.ts";
import type { Draft } from "../conversation/store.ts";
import { Refusal } from "../refusal.ts";
import { isBusy, type Worker } from "./worker.ts";

function unlessDeleted(error: unknown): void {
  if (!(error instanceof Refusal && error.code === "NOT_FOUND")) throw error;
}

/**
 * Returns those that it stopped; a merge that has begun is left to end. Should this process die before it has told a
 * worker, that worker sees the record before its next step.
 */
export function stopWorkers(draft: Draft, by: Named, which: (worker: Worker) => boolean = () => true): Worker[] {
  const chosen = draft.state.workers?.filter(which) ?? [];
  for (const worker of chosen) {
    worker.quiet = true;
    worker.merging &&= [];
  }
  const stopped = chosen.filter((worker) => isBusy(worker) && !worker.merging);
  for (const worker of stopped) {
    worker.status = "stopped";
    worker.report = undefined;
    draft.afterCommit(() => stopRun(worker.id, by).catch(unlessDeleted));
  }
  return stopped;
}
