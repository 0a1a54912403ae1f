import type { BuiltinArgs } from "@wheelhouse/commands";
import { createStore } from "../../ui/store.ts";
import type { BrowserCommands, BrowserContext } from "../composer/in-browser.ts";
import { showSidebar } from "../conversation/sidebar.tsx";

export type Interviewed = BrowserContext & { args: BuiltinArgs<"goal"> };

/** The `/goal` line whose interview is open. */
export const interviewed = createStore<Interviewed | null>(null);

export const goalCommands: BrowserCommands = {
  goal(args, context) {
    // The line stays the draft until the goal starts, so that closing or reloading loses nothing.
    context.desk.draft.putBack(context.outgoing);
    interviewed.set({ ...context, args });
  },
  async loop(_args, { toServer }) {
    if ((await toServer()).type === "goal") showSidebar();
  },
};
