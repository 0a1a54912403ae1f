/** How far a key moves in a list whose rows are one stop for Tab. */
export const stepOf = (key: string, page = 20): number | undefined =>
  ({ ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: 1e9, Home: -1e9 })[key];

/** The item that a key leads to from the one at `index`. It stops at the list's ends. */
export function itemAfterKey<Item>(key: string, items: Item[], index: number, page?: number): Item | undefined {
  const step = stepOf(key, page);
  return step ? items[Math.max(0, Math.min(index + step, items.length - 1))] : undefined;
}
