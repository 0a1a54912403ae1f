import type { Handlers } from "../commands/outcome.ts";

export const exportHandlers: Handlers = {};
