import { scriptOnDemand } from "./on-demand.tsx";

/**
 * Ariakit is a sixth of the page's script, and a conversation opens without it, so it loads when it is first wanted.
 * `useLoadedAriakit` is for the parts inside a menu or a dialog, which is only there once Ariakit is.
 */
export const { useScript: useAriakit, useLoaded: useLoadedAriakit } = scriptOnDemand(() => import("./ariakit.ts"));
