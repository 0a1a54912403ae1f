import { capsFor } from "@wheelhouse/core/budget/caps-for";
import type { Bill } from "@wheelhouse/core/budget/paid-call";
import type { Run } from "@wheelhouse/core/conversation/state";
import { type Conversation, readConversation } from "@wheelhouse/core/conversation/store";
import { type Goal, goalCap, goalOfRun } from "@wheelhouse/core/goals/goal";
import { loadSpace } from "@wheelhouse/core/spaces/space";

export type Superiors = { goal?: Goal; dismissed: boolean };

/** The goal that a run works for and, if it is a background worker's, whether its conductor has let it go. */
export async function superiorsOf({ id, state }: Conversation): Promise<Superiors> {
  if (!state.assignment) return { goal: goalOfRun(state), dismissed: false };
  const { workers, goals } = (await readConversation(state.assignment.parentId)).state;
  const worker = workers?.find((each) => each.id === id);
  return { goal: goals?.find((goal) => goal.id === worker?.goalId), dismissed: worker?.status !== "working" };
}

/** Who pays for a run's calls. The caps are read afresh, so that a change holds from the next call on. */
export async function billFor(
  conversation: Conversation,
  { userId }: Run,
  purpose: string,
  superiors?: Superiors,
): Promise<Bill> {
  const { id: conversationId, spaceId } = conversation;
  const [caps, { goal }] = await Promise.all([
    capsFor(await loadSpace(spaceId), userId),
    superiors ?? superiorsOf(conversation),
  ]);
  return { purpose, payer: { spaceId, conversationId, userId }, caps: goal ? [...caps, goalCap(goal)] : caps };
}
