import type { ToolDefinition } from "@wheelhouse/core/tools/definitions";
import type { TurnContext } from "../runs/toolbox.ts";
import type { Tool } from "../tools/tool.ts";

export const mcpToolFor = (_definition: ToolDefinition): Tool<TurnContext> | undefined => undefined;
