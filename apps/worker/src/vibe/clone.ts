import type { Note } from "@wheelhouse/core/conversation/entry";
import { changeConversation, readConversation } from "@wheelhouse/core/conversation/store";
import type { Assignment } from "@wheelhouse/core/vibe/worker";
import { cloneForWorker, syncWorker } from "../checkout/worker-clone.ts";
import type { Lease } from "../leases/lease.ts";

/** Gives a worker the conductor's present files. Returns what the worker must be told of conflicts. */
export async function prepareWorkerClone(lease: Lease, { parentId }: Assignment): Promise<Note | undefined> {
  const { id, spaceId } = lease.conversation;
  const parent = { spaceId, conversationId: parentId };
  const known = (await readConversation(parentId)).state.workers?.find((worker) => worker.id === id)?.since;
  const { since, conflicts } = known
    ? await syncWorker(parent, id, known)
    : { since: await cloneForWorker(parent, id, lease.signal), conflicts: [] };
  await changeConversation(parentId, ({ state }) => {
    const worker = state.workers?.find((each) => each.id === id);
    if (worker) worker.since = since;
  });
  if (conflicts.length === 0) return;
  const text = `Others changed the same lines. Resolve the conflict markers, keeping both intents, in:\n${conflicts.join("\n")}`;
  return { type: "note", title: "Your copy was brought up to date", text };
}
