import type { BrowserCommands } from "../composer/in-browser.ts";

export const todoCommands: BrowserCommands = {
  todo: async (args, context) => (await import("./run.ts")).runTodo(args, context),
};
