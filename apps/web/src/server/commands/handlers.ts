import type { BuiltinName } from "@wheelhouse/commands";
import { conversationHandlers } from "./conversation-handlers.ts";
import type { Handlers } from "./outcome.ts";

export const handlers: Handlers = { ...conversationHandlers };

/** A built-in is offered once it has a handler. */
export const offeredBuiltins = () => Object.keys(handlers) as BuiltinName[];
