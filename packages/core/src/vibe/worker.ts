import type { Snapshot } from "../conversation/entry.ts";
import type { ConversationState } from "../conversation/state.ts";

export const workersAtMost = 8;

export type Tier = "fast" | "good";

/** A background worker, as its conductor's conversation knows it. `id` is that of the worker's own conversation. */
export type Worker = {
  id: string;
  name: string;
  /** The start of its latest task. */
  task: string;
  tier: Tier;
  /** Who pays for it. */
  userId: string;
  /** `finished` waits for its merge. In the last three, its work stays in its clone. */
  status: "working" | "finished" | "merged" | "conflict" | "failed" | "stopped";
  /** The `delegate` call that started it. Such a worker ends with the turn. */
  callId?: string;
  /** The goal whose cap it spends from. */
  goalId?: string;
  /** Its files when they last agreed with the conductor's. */
  since?: Snapshot;
  /** What the conductor has not been told yet. */
  report?: string;
};

/** Marks a conversation as a worker's. */
export type Assignment = {
  parentId: string;
  tier: Tier;
  /** Set from the end of a run until the conductor's conversation has heard of it. */
  unreported?: true;
};

export const isBusy = ({ status }: Worker): boolean => status === "working" || status === "finished";

export const hasBusyWorkers = ({ workers = [] }: ConversationState): boolean => workers.some(isBusy);

/** The workers that a `delegate` call, or else `vibe_wait`, waits for. */
export const crewOf = ({ workers = [] }: ConversationState, callId: string | undefined): Worker[] =>
  workers.filter((worker) => worker.callId === callId);

/** Whether a run that waits for workers can go on: `delegate` waits for all, `vibe_wait` for the first. */
export function isWaitOver(state: ConversationState, callId: string | undefined): boolean {
  const crew = crewOf(state, callId);
  if (!crew.some(isBusy)) return true;
  if (callId) return false;
  const steered = state.queued.some(({ body }) => body.type === "message" && body.to?.id === state.run?.agent.id);
  return steered || crew.some((worker) => worker.report && !isBusy(worker));
}
