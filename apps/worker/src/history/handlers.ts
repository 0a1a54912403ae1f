import type { HostHandler } from "@wheelhouse/core/queues/host-requests";

export const historyHandlers: HostHandler[] = [];
