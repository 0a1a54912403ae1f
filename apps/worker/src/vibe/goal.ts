import type { RunEnd } from "@wheelhouse/core/conversation/entry";
import type { Draft } from "@wheelhouse/core/conversation/store";
import { goalCap } from "@wheelhouse/core/goals/goal";
import { pauseGoal } from "@wheelhouse/core/goals/transitions";
import type { Worker } from "@wheelhouse/core/vibe/worker";

const goalOf = ({ state }: Draft, { goalId }: Worker) => state.goals?.find(({ id }) => id === goalId);

/** A conductor that called `goal_done` without waiting counted on work that has not arrived. */
export function withdrawClaim(conductor: Draft, worker: Worker): void {
  const goal = goalOf(conductor, worker);
  if (goal) goal.claimed = false;
}

/** What the end of a worker's run means for the goal that it works for: a cap that it met pauses the goal. */
export async function tellGoal(conductor: Draft, worker: Worker, { outcome, cause, reason = "" }: RunEnd) {
  if (outcome !== "done") withdrawClaim(conductor, worker);
  const goal = goalOf(conductor, worker);
  if (cause !== "cap" || goal?.standing.status !== "active") return;
  // The space's cap and the person's are raised elsewhere.
  const atOwnCap = reason.includes(goalCap(goal).label);
  await pauseGoal(conductor, goal, { reason: atOwnCap ? "cost-cap" : "failure", detail: reason });
}
