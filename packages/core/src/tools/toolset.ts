import type { Agent } from "../spaces/space.ts";
import { fileAndShellTools, type ToolDefinition } from "./definitions.ts";

/** The tools that an agent is told of. The worker refuses a call to any other. */
export const toolsFor = (agent: Pick<Agent, "deniedTools">): ToolDefinition[] =>
  fileAndShellTools.filter(({ name }) => !agent.deniedTools.includes(name));
