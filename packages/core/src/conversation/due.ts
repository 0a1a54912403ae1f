import { activeGoal } from "../goals/goal.ts";
import { crewOf, hasBusyWorkers, isBusy, isWaitOver } from "../vibe/worker.ts";
import type { ConversationState, Run } from "./state.ts";

/** What a worker process should do next in a conversation, and from when on, in milliseconds since 1970. */
export type Duty = { at: number; task: "prepare" | "merge" | "run" | "report" | "brief-conductor" | "supervise" };

function runDueAt(state: ConversationState, { stoppedBy, wait }: Run): number | undefined {
  if (stoppedBy || !wait) return 0;
  if (wait.type === "retry") return wait.until;
  const over = wait.type === "approval" ? wait.decision : isWaitOver(state, wait.callId);
  return over ? 0 : undefined;
}

export function nextDuty(state: ConversationState): Duty | undefined {
  const { run, checkout, workers = [] } = state;
  const now = (task: Duty["task"]) => ({ at: 0, task });
  if (checkout.status === "cloning" || checkout.status === "setting-up") return now("prepare");
  if (workers.some(({ status }) => status === "finished")) return now("merge");
  if (run) {
    const at = runDueAt(state, run);
    return at === undefined ? undefined : { at, task: "run" };
  }
  if (state.assignment?.unreported) return now("report");
  if (crewOf(state, undefined).some((worker) => worker.report && !isBusy(worker))) return now("brief-conductor");
  const goal = activeGoal(state);
  if (!goal || goal.approval === "asked" || hasBusyWorkers(state)) return;
  return { at: Math.min(goal.retryAt ?? 0, goal.deadline ?? Infinity), task: "supervise" };
}

export const dueAt = (state: ConversationState): number | null => nextDuty(state)?.at ?? null;
