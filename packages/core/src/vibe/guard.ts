import type { ConversationState } from "../conversation/state.ts";
import { Refusal } from "../refusal.ts";

/** A worker's conversation is its conductor's to change. */
export function assertNotWorker({ assignment }: ConversationState): void {
  if (assignment) {
    throw new Refusal("This is a worker's transcript. Message or stop the worker from the workers panel.");
  }
}
