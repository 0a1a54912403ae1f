import type { Entry } from "../conversation/entry.ts";
import { Refusal } from "../refusal.ts";
import { findItem, itemNumber, type TodoItem } from "./list.ts";

/** The items' texts as agents were last told them, by `todoForAgents`. */
export function textsAsTold(path: readonly Entry[]): string[] {
  const told = path.findLast(({ body }) => body.type === "standing" && body.topic === "todo")?.body;
  return told?.type === "standing" ? (told.text.match(/(?<=^\d+\. \[.\] ).+/gm) ?? []) : [];
}

/** An agent's number means the item that had it when the agent read the list, which people may have changed since. */
export function findAsTold(list: TodoItem[], told: string[], wanted: string): TodoItem {
  const index = (itemNumber(wanted) ?? 0) - 1;
  const text = told[index];
  if (text === undefined) return findItem(list, wanted);
  const item = list[index]?.text === text ? list[index] : list.find((each) => each.text === text);
  if (!item)
    throw new Refusal(`Item ${index + 1} has been reworded or dropped, so nothing changed. The new list follows.`);
  return item;
}
