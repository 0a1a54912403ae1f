import type { EntryBody, Named } from "./entry.ts";

/** Why a run is parked. It holds no worker slot meanwhile. */
export type Wait =
  | { type: "retry"; until: number; attempt: number; attempts: number; reason: string }
  | { type: "approval"; callId: string; command: string; decision?: { approved: boolean; by: Named } };

export type Run = {
  id: string;
  agent: Named;
  /** Who started it, and pays. */
  userId: string;
  /** Fixed for the run, so that no tool loop changes provider half-way. */
  model: string;
  ultrathink?: true;
  startedAt: number;
  steps: number;
  /** Model calls that have failed in a row. */
  failures: number;
  wait?: Wait;
  /** Set when someone has asked the worker that holds the run to stop it. */
  stoppedBy?: Named;
};

export type QueuedEntry = { key?: string; body: EntryBody };

export type CheckoutState = { status: "cloning" | "setting-up" | "ready" } | { status: "failed"; reason: string };

/** All of a conversation that changes in place. Everyone who watches it gets it live. */
export type ConversationState = {
  run: Run | null;
  /** What came in during the run. It joins the path at the next step, so never between a call and its answer. */
  queued: QueuedEntry[];
  /** Chosen with `/model`; it beats the agent's, the space's and the server's. */
  model?: string;
  /** The agent that was last addressed or spoke, which answers when no other is named. */
  lastAgentId?: string;
  checkout: CheckoutState;
  /** The hash of the checkout's indexed command files, skills and context files. */
  index?: string;
};

export const initialState: ConversationState = { run: null, queued: [], checkout: { status: "cloning" } };

/** When a worker should next look at the conversation, in milliseconds since 1970; null if it need not. */
export function dueAt({ run, checkout }: ConversationState): number | null {
  if (checkout.status === "cloning" || checkout.status === "setting-up") return 0;
  if (!run) return null;
  if (run.stoppedBy) return 0;
  if (run.wait?.type === "retry") return run.wait.until;
  return run.wait && !run.wait.decision ? null : 0;
}
