import { hashOf } from "@wheelhouse/core/blobs/store";
import type { Note } from "@wheelhouse/core/conversation/entry";
import { startRun } from "@wheelhouse/core/conversation/runs";
import type { ConversationState } from "@wheelhouse/core/conversation/state";
import type { Draft } from "@wheelhouse/core/conversation/store";
import type { Goal } from "@wheelhouse/core/goals/goal";
import { holdTo, runLimit } from "@wheelhouse/core/goals/limits";
import { whyNoGoals } from "@wheelhouse/core/goals/obstacles";
import { pauseGoal } from "@wheelhouse/core/goals/transitions";
import { findModel } from "@wheelhouse/core/models/catalogue";
import { modelNameFor } from "@wheelhouse/core/spaces/agents";
import { loadSpace } from "@wheelhouse/core/spaces/space";
import { oneLine } from "@wheelhouse/core/text";

export const todoHash = ({ todo = [] }: ConversationState): string => hashOf(JSON.stringify(todo));

function promptFor({ kind, objective, runs, verify, lastVerification }: Goal): Note {
  const lines = [`${runs === 1 ? "Begin" : "Go on with"}: ${oneLine(objective, 300)}`];
  if (lastVerification?.exitCode === 0) {
    lines.push("The verify command passes, but it did so from the start. Meet the objective, then call goal_done.");
  } else if (lastVerification) {
    const { exitCode, output } = lastVerification;
    lines.push(`The goal is not met yet: the verify command exits ${exitCode}.`, `$ ${verify}`, output);
  }
  return { type: "note", title: `${kind === "goal" ? "Goal" : "Loop"}, run ${runs}`, text: lines.join("\n") };
}

/** Starts the goal's next run, unless a limit is in the way. */
export async function dispatch(draft: Draft, goal: Goal): Promise<void> {
  const { state } = draft;
  const { author, agent, opening } = goal;
  goal.next = "run";
  // Someone's own message came first, or plan mode did.
  if (state.run || whyNoGoals(draft)) return;
  const limit = goal.halt ?? runLimit(goal, Date.now());
  if (limit) return pauseGoal(draft, goal, limit);

  holdTo(goal, await findModel(await modelNameFor(await loadSpace(draft.spaceId), agent.id, state)));
  if (opening) {
    const { key, seconds, ...line } = opening;
    draft.append({ type: "message", author, to: agent, ...line, expansion: goal.objective }, key);
    if (seconds) goal.deadline = Date.now() + Math.round(seconds * 1000);
  }
  Object.assign(goal, { runs: goal.runs + 1, next: "judge", claimed: false, retryAt: undefined, opening: undefined });
  goal.beforeRun = { seq: draft.append(promptFor(goal)).seq, todo: todoHash(state) };
  await startRun(draft, { author, ultrathink: opening?.ultrathink, goalId: goal.id }, agent);
}
