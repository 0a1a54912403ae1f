import { setTimeout as sleep } from "node:timers/promises";
import { saveBlob } from "@wheelhouse/core/blobs/store";
import type { HostHandler } from "@wheelhouse/core/queues/host-requests";
import { Refusal } from "@wheelhouse/core/refusal";
import { haltWork, makeWorkerPatch } from "@wheelhouse/core/vibe/requests";
import { reviveCheckout } from "../checkout/reclaim.ts";
import { workerPatch } from "../checkout/worker-clone.ts";
import { busy } from "../leases/busy.ts";

export const workerHandlers: HostHandler[] = [
  haltWork.handler(async ({ conversationIds }) => {
    for (const id of conversationIds) busy.get(id)?.lease?.abandon();
    while (conversationIds.some((id) => busy.has(id))) await sleep(20);
  }),
  makeWorkerPatch.handler(async ({ workerId, since, ...parent }) => {
    await reviveCheckout({ ...parent, conversationId: workerId });
    const patch = await workerPatch(parent, workerId, since);
    if (patch.length === 0) throw new Refusal("This worker has no unmerged work, so there is no patch.");
    return { hash: await saveBlob(parent.spaceId, patch) };
  }),
];
