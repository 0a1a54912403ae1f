import { z } from "zod";
import { assertOpen } from "../conversation/post.ts";
import { changeConversation } from "../conversation/store.ts";
import { limits } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import { readAddition, readChecklist } from "./checklist.ts";
import { appendItems, mergeItems, type TodoItem, todoStatuses, todoText } from "./list.ts";

const id = z.string().min(1).max(80);
const text = z.string().max(limits.messageBytes);

/** An edit names its item by id, so it holds whatever others did meanwhile. `was` is the text that its author saw. */
export const todoEdit = z.discriminatedUnion("type", [
  z.object({ type: z.literal("add"), text, key: z.string().min(1).max(64).optional() }),
  z.object({ type: z.literal("import"), text }),
  z.object({ type: z.literal("mark"), id, status: z.enum(todoStatuses) }),
  z.object({ type: z.literal("reword"), id, was: text, text }),
  z.object({ type: z.literal("move"), id, by: z.literal([-1, 1]) }),
  z.object({ type: z.literal("drop"), id, was: text }),
  z.object({ type: z.literal("drop-done") }),
]);

export type TodoEdit = z.infer<typeof todoEdit>;

export function applyEdit(list: TodoItem[], edit: TodoEdit): TodoItem[] {
  if (edit.type === "add") {
    const added = readAddition(edit.text).map((item, index) => ({ ...item, id: edit.key && `${edit.key}.${index}` }));
    return appendItems(list, added);
  }
  if (edit.type === "import") return mergeItems(list, readChecklist(edit.text));
  if (edit.type === "drop-done") return list.filter(({ status }) => status !== "done");

  const index = list.findIndex((item) => item.id === edit.id);
  const item = list[index];
  if (edit.type === "reword") {
    const text = todoText(edit.text);
    if (item && [edit.was, text].includes(item.text)) return list.with(index, { ...item, text });
    // Someone reworded or dropped it first. This wording becomes an item of its own, after theirs.
    const added = appendItems(list, [{ text }]).slice(-1);
    return list.toSpliced(item ? index + 1 : list.length, 0, ...added);
  }
  if (!item && edit.type === "drop") return list;
  if (!item) throw new Refusal("Someone has just dropped that item.", "CONFLICT");
  switch (edit.type) {
    case "mark":
      return list.with(index, { ...item, status: edit.status });
    case "move":
      return list.toSpliced(index, 1).toSpliced(Math.max(0, index + edit.by), 0, item);
    case "drop":
      if (item.text !== edit.was) throw new Refusal("Someone has just reworded that item. Read it first.", "CONFLICT");
      return list.toSpliced(index, 1);
  }
}

/** Changes the stored list under the conversation's lock. Agents are told of it at their next step. */
export function changeTodo(conversationId: string, change: (list: TodoItem[]) => TodoItem[]) {
  return changeConversation(conversationId, (draft) => {
    assertOpen(draft);
    const before = draft.state.todo ?? [];
    const after = change(before);
    draft.state.todo = after;
    return { before, after };
  });
}
