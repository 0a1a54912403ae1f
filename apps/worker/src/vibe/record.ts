import { changeConversation } from "@wheelhouse/core/conversation/store";
import { type Worker, workerIn } from "@wheelhouse/core/vibe/worker";

/** Notes what a worker has learnt of its own files in its conductor's record of it. */
export const recordInConductor = (parentId: string, id: string, facts: Pick<Worker, "since" | "size">) =>
  changeConversation(parentId, ({ state }) => void Object.assign(workerIn(state, id) ?? {}, facts));
