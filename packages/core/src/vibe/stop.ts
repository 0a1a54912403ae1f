import type { Named } from "../conversation/entry.ts";
import { stopRun } from "../conversation/runs.ts";
import type { Draft } from "../conversation/store.ts";
import { isBusy, type Worker } from "./worker.ts";

/** Should this process die before it has told a worker, that worker sees the record before its next step. */
export function stopWorkers(draft: Draft, by: Named, which: (worker: Worker) => boolean = () => true): Worker[] {
  const stopped = draft.state.workers?.filter((worker) => isBusy(worker) && which(worker)) ?? [];
  for (const worker of stopped) {
    worker.status = "stopped";
    worker.report = undefined;
    draft.afterCommit(() => stopRun(worker.id, by));
  }
  return stopped;
}
