import { Refusal } from "../refusal.ts";
import { oneLine } from "../text.ts";

export const todoStatuses = ["open", "started", "done"] as const;
export type TodoStatus = (typeof todoStatuses)[number];
export type TodoItem = { id: string; text: string; status: TodoStatus };

export const todoLimits = { items: 200, length: 500 };
const marks: Record<TodoStatus, string> = { open: " ", started: "~", done: "x" };

export const checklistOf = (list: TodoItem[]): string =>
  list.map(({ text, status }) => `- [${marks[status]}] ${text}\n`).join("");

export const numberedList = (list: TodoItem[]): string =>
  list.map(({ text, status }, index) => `${index + 1}. [${marks[status]}] ${text}`).join("\n");

export const todoForAgents = (list: TodoItem[]): string =>
  list.length === 0 ? "" : `The shared todo list is now:\n${numberedList(list)}`;

export function todoText(typed: string): string {
  const text = typed.replace(/[\s\p{Cc}]+/gu, " ").trim();
  if (!text) throw new Refusal("A todo item needs some text.");
  if (text.length > todoLimits.length) {
    throw new Refusal(`A todo item can be ${todoLimits.length} characters at most. Shorten "${oneLine(text, 40)}".`);
  }
  return text.toWellFormed();
}

export type NewItem = { id?: string; text: string; status?: TodoStatus };

/** An item whose id is on the list already was added by an earlier attempt. */
export function appendItems(list: TodoItem[], items: NewItem[]): TodoItem[] {
  const added = items.filter((item) => !list.some(({ id }) => id === item.id));
  if (list.length + added.length > todoLimits.items) {
    throw new Refusal(`A todo list holds ${todoLimits.items} items at most. Drop some first.`);
  }
  return [
    ...list,
    ...added.map(({ id = crypto.randomUUID(), text, status = "open" }) => ({ id, text: todoText(text), status })),
  ];
}

const fold = (text: string) => text.normalize("NFC").toLowerCase();

/** Items that the list has already take the given state, and the others are appended. Nothing is removed. */
export function mergeItems(list: TodoItem[], items: NewItem[]): TodoItem[] {
  const unmatched = new Map(list.map((item) => [item, fold(item.text)]));
  const statuses = new Map<TodoItem, TodoStatus | undefined>();
  const added = items.filter(({ text, status }) => {
    const wanted = fold(todoText(text));
    const [match] = [...unmatched].find(([, folded]) => folded === wanted) ?? [];
    if (!match) return true;
    unmatched.delete(match);
    statuses.set(match, status);
    return false;
  });
  return appendItems(
    list.map((item) => ({ ...item, status: statuses.get(item) ?? item.status })),
    added,
  );
}

export const itemNumber = (wanted: string): number | undefined => {
  const digits = /^#?(\d+)[.)]?$/.exec(wanted.trim())?.[1];
  return digits === undefined ? undefined : Number(digits);
};

function matchesOf(list: TodoItem[], wanted: string): TodoItem[] {
  const number = itemNumber(wanted);
  const numbered = number === undefined ? undefined : list[number - 1];
  if (numbered) return [numbered];
  // A mistyped number must not drop "Node 17", but an issue's or a status code's may find its item.
  if (number !== undefined && number < 100) return [];
  const piece = fold(wanted.replace(/\s+/g, " ").trim());
  const unquoted = piece.replace(/^["'“‘](.+)["'”’]$/, "$1");
  const searches = [piece, unquoted].flatMap((each) => [
    list.filter(({ text }) => fold(text) === each),
    list.filter(({ text }) => each !== "" && fold(text).includes(each)),
  ]);
  return searches.find((found) => found.length > 0) ?? [];
}

/** An item by its number, its whole text, or a piece of its text that matches no other. */
export function findItem(list: TodoItem[], wanted: string): TodoItem {
  const [item, ...others] = matchesOf(list, wanted);
  if (!item) throw new Refusal(`No todo item matches "${oneLine(wanted, 60)}". The list has ${list.length}.`);
  if (others.length === 0) return item;
  const numbers = [item, ...others].map((match) => list.indexOf(match) + 1);
  throw new Refusal(`"${oneLine(wanted, 60)}" matches items ${numbers.join(", ")}. Give the number.`);
}

export function changeItems(list: TodoItem[], action: "start" | "done" | "drop", chosen: TodoItem[]): TodoItem[] {
  if (action === "drop") return list.filter((item) => !chosen.includes(item));
  return list.map((item) =>
    chosen.includes(item) ? { ...item, status: action === "start" ? "started" : "done" } : item,
  );
}

export const pastTense = { start: "Started", done: "Done", drop: "Dropped" };
