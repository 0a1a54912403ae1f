import { z } from "zod";
import { defineTool } from "../tools/definitions.ts";

export const goalDoneTool = defineTool({
  name: "goal_done",
  description: "Declare that the goal's objective is met, then end your turn. The server checks it where it can.",
  input: z.object({ summary: z.string().optional().describe("What was done, and how you know that it works") }),
  readOnly: true,
});
