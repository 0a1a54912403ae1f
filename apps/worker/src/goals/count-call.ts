import type { ConversationState } from "@wheelhouse/core/conversation/state";
import { changeConversation, type Draft } from "@wheelhouse/core/conversation/store";
import { holdTo } from "@wheelhouse/core/goals/limits";
import type { Model } from "@wheelhouse/core/models/types";

type Call = { model: Model; cost: number | null; tokens: number };

/** Adds a settled call to its goal's figures, which for a background worker are in the conductor's conversation. */
export function countCall(draft: Draft, goalId: string, { model, cost, tokens }: Call): void {
  function count({ state }: { state: ConversationState }) {
    const goal = state.goals?.find(({ id }) => id === goalId);
    if (!goal) return;
    holdTo(goal, model);
    goal.tokens += tokens;
    goal.spent += cost ?? 0;
  }
  const parentId = draft.state.assignment?.parentId;
  if (parentId) draft.afterCommit(() => changeConversation(parentId, count));
  else count(draft);
}
