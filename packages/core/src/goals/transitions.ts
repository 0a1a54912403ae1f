import type { Named, RunEnd } from "../conversation/entry.ts";
import type { Draft } from "../conversation/store.ts";
import { notify } from "../people/notify.ts";
import { oneLine } from "../text.ts";
import { activeGoal, type Goal, type GoalResult } from "./goal.ts";
import { faultDelay, type Pause, stepLimit } from "./limits.ts";

const endedGoalsKept = 10;

function startNextInQueue({ state }: Draft) {
  const next = state.goals?.find(({ standing }) => standing.status === "queued");
  if (next && !activeGoal(state)) next.standing = { status: "active" };
}

const tellAuthor = (draft: Draft, goal: Goal, news: string) =>
  notify(draft, [goal.author.id], "goal", `"${oneLine(goal.objective, 60)}" ${news}`);

/** A person's pause leaves the conversation quiet, so the queue waits too. */
export function pauseByPerson(goal: Goal, by: Named): void {
  goal.standing = { status: "paused", reason: "person", detail: `Paused by ${by.name}.` };
}

export async function pauseGoal(draft: Draft, goal: Goal, pause: Pause): Promise<void> {
  goal.standing = { status: "paused", ...pause };
  startNextInQueue(draft);
  await tellAuthor(draft, goal, `is paused. ${pause.detail}`);
}

const endings = { done: "is done.", unverified: "is done, unverified.", "needs-review": "is done, and needs review." };

export async function endGoal(draft: Draft, goal: Goal, result: GoalResult): Promise<void> {
  goal.standing = { status: "ended", result };
  // Their receipts stay in the transcript.
  const forgotten = draft.state.goals?.filter(({ standing }) => standing.status === "ended").slice(0, -endedGoalsKept);
  draft.state.goals = draft.state.goals?.filter((each) => each === goal || !forgotten?.includes(each));
  startNextInQueue(draft);
  if (result !== "dropped") await tellAuthor(draft, goal, endings[result]);
}

/** What the end of one of its runs means for a goal. A run that the provider or a cap cut short is not counted. */
export async function afterGoalRun(draft: Draft, goal: Goal, { outcome, reason = "", cause }: RunEnd): Promise<void> {
  if (outcome !== "failed" || cause === "model") {
    goal.faults = 0;
    return;
  }
  goal.runs--;
  goal.next = "run";
  if (goal.standing.status !== "active") return;
  if (cause === "provider") {
    goal.retryAt = Date.now() + faultDelay(++goal.faults);
    return;
  }
  const limit = cause === "limit" ? stepLimit(goal, Date.now()) : undefined;
  await pauseGoal(draft, goal, limit ?? { reason: cause === "cap" ? "cost-cap" : "failure", detail: reason });
}
