import { setTimeout as sleep } from "node:timers/promises";
import type { HostHandler } from "@wheelhouse/core/queues/host-requests";
import { haltWork } from "@wheelhouse/core/vibe/requests";
import { busy } from "../leases/busy.ts";

export const workerHandlers: HostHandler[] = [
  haltWork.handler(async ({ conversationIds }) => {
    for (const id of conversationIds) busy.get(id)?.lease?.abandon();
    while (conversationIds.some((id) => busy.has(id))) await sleep(20);
  }),
];
