import { moveHead } from "@wheelhouse/core/history/requests";
import type { HostHandler } from "@wheelhouse/core/queues/host-requests";
import { switchBranch } from "./switch-branch.ts";

export const historyHandlers: HostHandler[] = [moveHead.handler(switchBranch)];
