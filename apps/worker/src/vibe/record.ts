import type { Snapshot } from "@wheelhouse/core/changes/types";
import { changeConversation } from "@wheelhouse/core/conversation/store";
import { addToReport, workerIn } from "@wheelhouse/core/vibe/worker";

/** Notes where a worker's changes count from in its conductor's record of it, with any news for its next report. */
export const recordSince = (parentId: string, id: string, since: Snapshot, news?: string) =>
  changeConversation(parentId, ({ state }) => {
    const worker = workerIn(state, id);
    if (!worker) return;
    worker.since = since;
    if (news) addToReport(worker, news);
  });
