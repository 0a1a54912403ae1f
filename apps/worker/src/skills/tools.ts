import type { TurnContext } from "../runs/toolbox.ts";
import type { Tool } from "../tools/tool.ts";

export const skillToolbox: Tool<TurnContext>[] = [];
