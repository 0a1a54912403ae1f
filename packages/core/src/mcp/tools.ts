import type { Space } from "../spaces/space.ts";
import type { ToolDefinition } from "../tools/definitions.ts";

export const mcpTools = async (_space: Space): Promise<ToolDefinition[]> => [];
