import type { ToolDefinition } from "../tools/definitions.ts";

export const planTools: ToolDefinition[] = [];
