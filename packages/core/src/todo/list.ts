import { Refusal } from "../refusal.ts";
import { oneLine } from "../text.ts";

export type TodoStatus = "open" | "started" | "done";
export type TodoItem = { id: string; text: string; status: TodoStatus };

const todoLimits = { items: 200, length: 500 };
const marks: Record<TodoStatus, string> = { open: " ", started: "~", done: "x" };

export const todoForAgents = (list: TodoItem[]): string =>
  list.length === 0
    ? ""
    : `The shared todo list is now:\n${list.map(({ text, status }, index) => `${index + 1}. [${marks[status]}] ${text}`).join("\n")}`;

export function todoText(typed: string): string {
  const text = typed.replace(/[\s\p{Cc}]+/gu, " ").trim();
  if (!text) throw new Refusal("A todo item needs some text.");
  if (text.length > todoLimits.length) throw new Refusal(`A todo item can be ${todoLimits.length} characters at most.`);
  return text;
}

export function appendItems(list: TodoItem[], added: { text: string; status?: TodoStatus }[]): TodoItem[] {
  if (list.length + added.length > todoLimits.items) {
    throw new Refusal(`A todo list holds ${todoLimits.items} items at most. Drop some first.`);
  }
  return [
    ...list,
    ...added.map(({ text, status = "open" }) => ({ id: crypto.randomUUID(), text: todoText(text), status })),
  ];
}

const fold = (text: string) => text.normalize("NFC").toLowerCase();

/** An item by its number, its whole text, or a piece of its text that matches no other. */
export function findItem(list: TodoItem[], wanted: string): TodoItem {
  const piece = fold(wanted.trim());
  const numbered = /^\d+$/.test(piece) ? list[Number(piece) - 1] : undefined;
  const exact = list.filter(({ text }) => fold(text) === piece);
  const [item, ...others] = numbered
    ? [numbered]
    : exact.length > 0
      ? exact
      : list.filter(({ text }) => fold(text).includes(piece));
  if (!item) throw new Refusal(`No todo item matches "${oneLine(wanted, 60)}". The list has ${list.length}.`);
  if (others.length === 0) return item;
  const numbers = [item, ...others].map((match) => list.indexOf(match) + 1);
  throw new Refusal(`"${oneLine(wanted, 60)}" matches items ${numbers.join(", ")}. Give the number.`);
}

/** All items are found before any changes, so their numbers are those of the list as it was. */
export function changeItems(
  list: TodoItem[],
  action: "append" | "start" | "done" | "drop",
  items: string[],
): TodoItem[] {
  if (action === "append")
    return appendItems(
      list,
      items.map((text) => ({ text })),
    );
  const chosen = items.map((wanted) => findItem(list, wanted));
  if (action === "drop") return list.filter((item) => !chosen.includes(item));
  return list.map((item) =>
    chosen.includes(item) ? { ...item, status: action === "start" ? "started" : "done" } : item,
  );
}
