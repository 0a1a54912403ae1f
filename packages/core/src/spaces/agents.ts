import type { ConversationState } from "../conversation/state.ts";
import { defaultModelName } from "../models/catalogue.ts";
import { Refusal } from "../refusal.ts";
import type { Agent, Space } from "./space.ts";

export const agentNamed = (space: Space, name: string): Agent | undefined =>
  space.agents.find((agent) => agent.name.toLowerCase() === name.toLowerCase());

/** The agent that answers when none is named: the one that spoke last, else the space's first. */
export function currentAgent(space: Space, state: ConversationState): Agent {
  const agent = space.agents.find(({ id }) => id === state.lastAgentId) ?? space.agents[0];
  if (!agent) throw new Refusal("This space has no agent. An admin can add one in its settings.");
  return agent;
}

export const chosenModelName = async (space: Space, agentId: string, state: ConversationState) =>
  state.model ?? space.agents.find(({ id }) => id === agentId)?.model ?? space.model ?? (await defaultModelName());

export async function modelNameFor(space: Space, agentId: string, state: ConversationState): Promise<string> {
  const name = await chosenModelName(space, agentId, state);
  if (!name) throw new Refusal("No model is set up. An admin can add one in Settings → Models.", "PRECONDITION_FAILED");
  return name;
}
