import type { Entry, RunEnd } from "@wheelhouse/core/conversation/entry";
import type { Draft } from "@wheelhouse/core/conversation/store";
import { stepLimit } from "@wheelhouse/core/goals/limits";
import { pauseGoal } from "@wheelhouse/core/goals/transitions";
import type { Worker } from "@wheelhouse/core/vibe/worker";

const goalOf = ({ state }: Draft, { goalId }: Worker) => state.goals?.find(({ id }) => id === goalId);

/** A conductor that called `goal_done` without waiting counted on work that has not arrived. */
export function withdrawClaim(conductor: Draft, worker: Worker): void {
  const goal = goalOf(conductor, worker);
  if (goal) goal.claimed = false;
}

const tokensOf = ({ body }: Entry) => (body.type === "reply" && body.usage ? body.usage.input + body.usage.output : 0);

/** What a worker's run means for the goal that it works for: a limit that it met is the goal's. */
export async function chargeGoal(conductor: Draft, worker: Worker, run: Entry[], end: RunEnd): Promise<void> {
  const goal = goalOf(conductor, worker);
  if (!goal) return;
  for (const entry of run) goal.tokens += tokensOf(entry);
  if (end.outcome !== "done") withdrawClaim(conductor, worker);
  if (goal.standing.status !== "active") return;
  const limit = end.cause === "limit" ? stepLimit(goal, Date.now()) : undefined;
  if (limit) await pauseGoal(conductor, goal, limit);
  else if (end.cause === "cap") await pauseGoal(conductor, goal, { reason: "cost-cap", detail: end.reason ?? "" });
}
