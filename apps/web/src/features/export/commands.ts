import type { BrowserCommands } from "../composer/in-browser.ts";

export const exportCommands: BrowserCommands = {
  export: async (_, context) => (await import("./take-along.ts")).download(context),
  dump: async (_, context) => (await import("./take-along.ts")).copy(context),
};
