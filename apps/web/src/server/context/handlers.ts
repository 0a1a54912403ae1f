import type { Handlers } from "../commands/outcome.ts";

export const contextHandlers: Handlers = {};
