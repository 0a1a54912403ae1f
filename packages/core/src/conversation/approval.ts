import { Refusal } from "../refusal.ts";
import type { Named } from "./entry.ts";
import { changeConversation } from "./store.ts";

/** Answers a shell command that waits for the owner. The call's id makes sure that it is the one which they read. */
export function decideApproval(conversationId: string, callId: string, approved: boolean, by: Named): Promise<void> {
  return changeConversation(conversationId, ({ state }) => {
    const wait = state.run?.wait;
    if (wait?.type !== "approval" || wait.callId !== callId || wait.decision) {
      throw new Refusal("That command is no longer waiting for approval.", "CONFLICT");
    }
    wait.decision = { approved, by };
  });
}
