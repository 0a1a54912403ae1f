import { type RefObject, useEffect, useState } from "react";
import { isInPopup } from "./focus.ts";

const asked = "wheelhouse:catch-up";

/** Gives every steady list its true order, after a change that this person has made. */
export const catchUp = (): void => void dispatchEvent(new Event(asked));

/**
 * A list that others change, shown so that no row moves under its reader: new items come last, and those that have gone
 * keep their place. It catches up at the person's next click or key outside `area`, or as they come back to the page,
 * and then waits for what it `isFetching`.
 */
export function useSteadyList<Item>(
  items: Item[],
  keyOf: (item: Item) => string,
  area: RefObject<HTMLElement | null>,
  { isFetching = false } = {},
) {
  const [held, hold] = useState<{ seen: Map<string, Item>; firstNew: number }>();
  const { seen, firstNew } = held ?? { seen: new Map<string, Item>(), firstNew: items.length };
  for (const item of items) seen.set(keyOf(item), item);
  if (!held && !isFetching) hold({ seen, firstNew });
  const keys = new Set(items.map(keyOf));

  const isBehind = seen.size > firstNew || [...seen.keys()].join() !== [...keys].join();
  useEffect(() => {
    function onEvent(event: Event) {
      // A menu or a dialog may belong to one of the rows.
      if (!isInPopup(event.target) && !event.composedPath().some((each) => each === area.current)) hold(undefined);
    }
    const listening = new AbortController();
    const types = isBehind ? [asked, "click", "keydown", "visibilitychange"] : [asked];
    for (const type of types) addEventListener(type, onEvent, { signal: listening.signal });
    return () => listening.abort();
  }, [isBehind, area]);

  return [...seen].map(([key, item], index) => ({ item, isGone: !keys.has(key), isNew: index >= firstNew }));
}
