import { loadPath } from "../conversation/path-cache.ts";
import { readConversation } from "../conversation/store.ts";
import { findModel } from "../models/catalogue.ts";
import { currentAgent, modelNameFor } from "../spaces/agents.ts";
import type { Agent, Space } from "../spaces/space.ts";
import { loadSurroundings, nextWindow } from "./window-for.ts";

/** An agent's next window as the conversation stands now, for looking at it from outside a run. */
export async function openWindow(space: Space, conversationId: string, chosen?: Agent) {
  const conversation = await readConversation(conversationId);
  const { state } = conversation;
  const agent = chosen ?? currentAgent(space, state);
  const modelName = state.run?.agent.id === agent.id ? state.run.model : await modelNameFor(space, agent.id, state);
  const [path, surroundings] = await Promise.all([
    loadPath(conversation),
    loadSurroundings(space, agent, await findModel(modelName), state.index),
  ]);
  return { conversation, path, surroundings, window: nextWindow(path, state, surroundings).window };
}

export type OpenWindow = Awaited<ReturnType<typeof openWindow>>;
