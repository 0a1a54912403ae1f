import { moveHead } from "@wheelhouse/core/history/requests";
import type { HostHandler } from "@wheelhouse/core/queues/host-requests";
import { recoverSwitches } from "./journal.ts";
import { switchBranch } from "./switch-branch.ts";

// As the worker loads, so that no run or request meets the files of a switch that was cut off.
await recoverSwitches();

export const historyHandlers: HostHandler[] = [moveHead.handler(switchBranch)];
