import type { ConversationState } from "@wheelhouse/core/conversation/state";
import { changeConversation } from "@wheelhouse/core/conversation/store";
import { Refusal } from "@wheelhouse/core/refusal";
import { messageWorker } from "@wheelhouse/core/vibe/message";
import { stopWorkers } from "@wheelhouse/core/vibe/stop";
import { addToReport, type Worker, workerIn } from "@wheelhouse/core/vibe/worker";
import { type InConversation, named } from "../access.ts";

function findWorker(state: ConversationState, id: string): Worker {
  const worker = workerIn(state, id);
  if (!worker) throw new Refusal("This conversation has no such worker.", "NOT_FOUND");
  return worker;
}

export const sendToWorker = ({ conversationId, person }: InConversation, id: string, text: string): Promise<void> =>
  changeConversation(conversationId, (draft) =>
    messageWorker(draft, findWorker(draft.state, id), { type: "message", author: named(person), text, to: null }),
  );

export const stopWorker = ({ conversationId, person }: InConversation, id: string): Promise<void> =>
  changeConversation(conversationId, (draft) => {
    const worker = findWorker(draft.state, id);
    if (stopWorkers(draft, named(person), (each) => each === worker).length === 0) return;
    addToReport(worker, `${worker.name} was stopped by ${person.name}. Its work is not merged.`);
  });
