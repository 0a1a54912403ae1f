import { z } from "zod";
import { defineTool } from "../tools/definitions.ts";

// Models give an item's number as a number, whatever the schema says.
const item = z.preprocess((given) => (typeof given === "number" ? String(given) : given), z.string());

export const todoTool = defineTool({
  name: "todo",
  description: "Change the todo list that you share with the team. Use it for work of several steps, and keep it true.",
  input: z.object({
    action: z.enum(["append", "start", "done", "drop"]),
    items: z.array(item).min(1).describe("The new items' texts, or the numbers of existing ones"),
  }),
  readOnly: true,
});
