import { useEffect, useEffectEvent } from "react";
import { tellUnloaded } from "./on-demand.tsx";
import { createStore } from "./store.ts";

const loaded = createStore<typeof import("./ariakit.ts") | null>(null);

/** For the parts inside a menu or a dialog, which is only there once Ariakit is. */
export const useLoadedAriakit = loaded.useValue;

/**
 * Ariakit is a sixth of the page's script, and a conversation opens without it, so it loads when it is first wanted.
 * Suspense would hold that first menu or dialog back for 300 ms.
 */
export function useAriakit(isWanted: boolean, giveUp: () => void) {
  const fail = useEffectEvent(() => {
    tellUnloaded();
    giveUp();
  });
  useEffect(() => {
    if (isWanted) import("./ariakit.ts").then(loaded.set, () => fail());
  }, [isWanted]);
  return loaded.useValue();
}
