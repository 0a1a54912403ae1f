import type { Handlers } from "../commands/outcome.ts";

export const workerHandlers: Handlers = {};
