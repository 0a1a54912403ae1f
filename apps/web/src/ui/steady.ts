import { useEffect, useState } from "react";
import { createStore } from "./store.ts";

const catchUps = createStore(0);

/** Brings every steady list up to date, once what it is fetching has come. For changes that the person asked for. */
export const catchUp = (): void => catchUps.set(catchUps.get() + 1);

type Query<Item> = { data: Item[] | undefined; isFetching: boolean };

/**
 * A list whose rows keep their places while others change it, so that none moves under a pointer. `shown` has each row
 * as it is now, or as it was last. `arrived` has the newcomers, unless they are to be appended.
 */
export function useSteady<Item extends { id: string }>(
  { data = [], isFetching }: Query<Item>,
  { append = false } = {},
) {
  const since = catchUps.useValue();
  const [held, setHeld] = useState<{ since: number; items: Item[] }>();
  useEffect(() => {
    document.addEventListener("visibilitychange", catchUp);
    return () => document.removeEventListener("visibilitychange", catchUp);
  }, []);

  if (held?.since !== since) {
    if (!isFetching) setHeld({ since, items: data });
    return { shown: data, arrived: [], isGone: () => false };
  }
  const now = new Map(data.map((item) => [item.id, item]));
  const heldIds = new Set(held.items.map(({ id }) => id));
  const shown = held.items.map((item) => now.get(item.id) ?? item);
  const arrived = data.filter(({ id }) => !heldIds.has(id));
  const items = append ? [...shown, ...arrived] : shown;
  if (items.some((item, index) => item !== held.items[index])) setHeld({ since, items });
  return { shown, arrived, isGone: ({ id }: Item) => !now.has(id) };
}
