import { changeItems } from "@wheelhouse/core/todo/list";
import { todoTool } from "@wheelhouse/core/todo/tool";
import type { DraftContext } from "../runs/toolbox.ts";
import { implement } from "../tools/tool.ts";

export const todo = implement(todoTool, async ({ action, items }, { draft }: DraftContext) => {
  draft.state.todo = changeItems(draft.state.todo ?? [], action, items);
  return "The list is updated.";
});
