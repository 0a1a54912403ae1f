import type { DraftContext } from "../runs/toolbox.ts";
import type { Tool } from "../tools/tool.ts";

export const planToolbox: Tool<DraftContext>[] = [];
