import type { Note } from "@wheelhouse/core/conversation/entry";
import { readConversation } from "@wheelhouse/core/conversation/store";
import { logFailure } from "@wheelhouse/core/log";
import { Refusal } from "@wheelhouse/core/refusal";
import { type Assignment, workerIn } from "@wheelhouse/core/vibe/worker";
import { cloneForWorker, syncWorker } from "../checkout/worker-clone.ts";
import type { Lease } from "../leases/lease.ts";
import { checkoutOf } from "../runs/files-before.ts";
import { untilStopped } from "../runs/stop-signal.ts";
import { commitHandedWork } from "./handed-work.ts";
import { recordInConductor } from "./record.ts";

/** Gives a worker the conductor's present files. Returns what the worker must be told of conflicts. */
export async function prepareWorkerClone(lease: Lease, { parentId }: Assignment): Promise<Note | undefined> {
  const { id, spaceId } = lease.conversation;
  const parent = { spaceId, conversationId: parentId };
  const { since, conflicts } = await untilStopped(lease, undefined, async (signal) => {
    const worker = workerIn((await readConversation(parentId)).state, id);
    if (worker?.status !== "working") throw new Refusal("It was stopped before its copy was ready.");
    if (worker.since) return syncWorker(parent, id, worker.since);
    return { since: await cloneForWorker(parent, id, signal), conflicts: [] };
  });
  // A worker whose .git is broken needs its tools to mend it.
  await commitHandedWork(checkoutOf(lease), since).catch(logFailure("Could not commit a worker's starting point"));
  await recordInConductor(parentId, id, { since });
  if (conflicts.length === 0) return;
  const text = `Others changed the same lines. Resolve the conflict markers, keeping both intents, in:\n${conflicts.join("\n")}`;
  return { type: "note", title: "Your copy was brought up to date", text };
}
