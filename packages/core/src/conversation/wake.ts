import { z } from "zod";
import { defineQueue } from "../queues/queue.ts";
import { loadSpace } from "../spaces/space.ts";

export const runsQueue = defineQueue("runs", z.object({ conversationId: z.string() }));

/** Asks the conversation's host to look at it, at once or at the time `due`. Asking twice does no harm. */
export async function wake(conversation: { id: string; spaceId: string }, due = 0): Promise<void> {
  const { host } = await loadSpace(conversation.spaceId);
  await runsQueue.add(host, { conversationId: conversation.id }, Math.max(0, due - Date.now()));
}
