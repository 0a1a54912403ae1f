import { z } from "zod";
import { oneLine } from "../text.ts";
import { todoLimits, todoText } from "../todo/list.ts";
import { defineTool, type ToolDefinition } from "../tools/definitions.ts";
import { blocksOf, type PlanDocument } from "./document.ts";

const input = z.object({
  title: z.string().trim().min(1),
  body: z
    .string()
    .max(50_000)
    .describe("Markdown: what you found, the approach and its reasons, risks, and how to verify. Not the steps."),
  steps: z
    .array(z.string().trim().min(1).max(todoLimits.length))
    .min(1)
    .max(50)
    .describe("The work in order, a sentence each. Approval turns them into the todo list."),
});

export const submitPlanTool = defineTool({
  name: "submit_plan",
  description: "Give the team your plan to review, then end your turn. To revise it, submit the whole plan again.",
  input,
  readOnly: true,
});

export const planTools: ToolDefinition[] = [submitPlanTool];

export const documentOf = ({ title, body, steps }: z.output<typeof input>): PlanDocument => ({
  title: oneLine(title, 120),
  blocks: blocksOf(body),
  steps: steps.map((step) => todoText(step.replace(/^\d{1,2}[.)]\s+/, ""))),
});
