import type { Run } from "@wheelhouse/core/conversation/state";
import type { Draft } from "@wheelhouse/core/conversation/store";
import type { ToolDefinition } from "@wheelhouse/core/tools/definitions";
import { goalDone } from "../goals/tool.ts";
import { mcpToolFor } from "../mcp/tool.ts";
import { planToolbox } from "../plans/tools.ts";
import { skillToolbox } from "../skills/tools.ts";
import { todo } from "../todo/tool.ts";
import { type Tool, type ToolContext, workspaceTools } from "../tools/run-tool.ts";
import { conductorTools } from "../vibe/tools.ts";
import type { Turn } from "./turn.ts";

export type TurnContext = ToolContext & { turn: Turn; callId: string };

/**
 * For a tool that changes the conversation. It runs inside the commit that stores its result, so exactly once.
 * It parks the run by setting `run.wait`, and is then called again when the wait is over.
 */
export type DraftContext = TurnContext & { draft: Draft; run: Run };

const turnTools: Tool<TurnContext>[] = [...workspaceTools, ...skillToolbox];
const draftTools: Tool<DraftContext>[] = [todo, goalDone, ...planToolbox, ...conductorTools];

export const turnToolFor = (definition: ToolDefinition): Tool<TurnContext> | undefined =>
  turnTools.find((tool) => tool.definition === definition) ?? mcpToolFor(definition);

export const draftToolFor = (definition: ToolDefinition): Tool<DraftContext> | undefined =>
  draftTools.find((tool) => tool.definition === definition);
