import { type RefObject, useEffect, useState } from "react";

/**
 * A list that others change, shown so that no row moves under its reader: new items come last, and those that have gone
 * keep their place. It takes its true order at the person's next click or key outside `area`, or after `release`.
 */
export function useSteadyList<Item>(items: Item[], keyOf: (item: Item) => string, area: RefObject<HTMLElement | null>) {
  const [seen, setSeen] = useState(() => new Map<string, Item>());
  const keys = new Set(items.map(keyOf));
  for (const item of items) seen.set(keyOf(item), item);
  const order = [...keys].join();

  const [releasedAt, setReleasedAt] = useState<string>();
  if (releasedAt !== undefined && releasedAt !== order) {
    setReleasedAt(undefined);
    setSeen(new Map());
  }

  const isHeld = [...seen.keys()].join() !== order;
  useEffect(() => {
    if (!isHeld) return;
    function settle(event: Event) {
      // A menu or a dialog may belong to one of the rows.
      const isInPopup = event.target instanceof Element && event.target.closest("[role=menu], [role=dialog]");
      if (!isInPopup && !event.composedPath().some((each) => each === area.current)) setSeen(new Map());
    }
    const listening = new AbortController();
    for (const type of ["click", "keydown"]) addEventListener(type, settle, { signal: listening.signal });
    return () => listening.abort();
  }, [isHeld, area]);

  return {
    rows: [...seen].map(([key, item]) => ({ item, isGone: !keys.has(key) })),
    /** Lets the next change of order through, for one that this person has asked for. */
    release: () => setReleasedAt(order),
  };
}
