import { execQuickCommand, fetchPlugin } from "@wheelhouse/core/extensions/requests";
import type { HostHandler } from "@wheelhouse/core/queues/host-requests";
import { exec } from "./exec.ts";
import { fetchAndStorePlugin } from "./fetch-plugin.ts";

export const extensionHandlers: HostHandler[] = [
  execQuickCommand.handler(exec),
  fetchPlugin.handler(fetchAndStorePlugin),
];
