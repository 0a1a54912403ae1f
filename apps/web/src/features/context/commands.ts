import type { BrowserCommands } from "../composer/in-browser.ts";

export const contextCommands: BrowserCommands = {};
