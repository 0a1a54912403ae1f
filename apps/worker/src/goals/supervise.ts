import { hashOf } from "@wheelhouse/core/blobs/store";
import type { Note } from "@wheelhouse/core/conversation/entry";
import { lastWords } from "@wheelhouse/core/conversation/last-words";
import { draftPath } from "@wheelhouse/core/conversation/path-cache";
import { appendOrQueue, startRun } from "@wheelhouse/core/conversation/runs";
import type { Draft } from "@wheelhouse/core/conversation/store";
import { activeGoal, type Goal } from "@wheelhouse/core/goals/goal";
import { idleRunsAtMost, isProven, runLimit } from "@wheelhouse/core/goals/limits";
import { endGoal, pauseGoal } from "@wheelhouse/core/goals/transitions";
import { Refusal } from "@wheelhouse/core/refusal";
import type { Space } from "@wheelhouse/core/spaces/space";
import { oneLine } from "@wheelhouse/core/text";
import { takeSnapshot } from "../checkout/snapshots.ts";
import type { Lease } from "../leases/lease.ts";
import { checkoutOf } from "../runs/files-before.ts";
import { untilStopped } from "../runs/stop-signal.ts";
import { receiptFor } from "./receipt.ts";
import { verify } from "./verify.ts";

/** Changes the goal, unless a person has paused or dropped it meanwhile. */
function changeGoal(lease: Lease, { id }: Goal, change: (draft: Draft, goal: Goal) => Promise<void>) {
  return lease.change(async (draft) => {
    const goal = activeGoal(draft.state);
    if (goal?.id === id) await change(draft, goal);
  });
}

function promptFor({ kind, runs, verify, lastVerification }: Goal): Note {
  const title = `${kind === "goal" ? "Goal" : "Loop"}, run ${runs}`;
  if (!verify || !lastVerification) return { type: "note", title, text: runs === 1 ? "Begin." : "Go on with it." };
  const { exitCode, output } = lastVerification;
  const text =
    exitCode === 0
      ? "The verify command passes, but it did so from the start. Meet the objective, then call goal_done."
      : `The goal is not met yet: the verify command exits ${exitCode}.\n$ ${verify}\n${output}`;
  return { type: "note", title, text };
}

async function dispatch(draft: Draft, goal: Goal): Promise<void> {
  goal.next = "run";
  // Someone's own message came first.
  if (draft.state.run) return;
  const limit = runLimit(goal, Date.now());
  if (limit) return pauseGoal(draft, goal, limit);
  Object.assign(goal, { runs: goal.runs + 1, next: "judge", claimed: false, retryAt: undefined });
  draft.append(promptFor(goal));
  await startRun(draft, { author: goal.author, goalId: goal.id }, goal.agent);
}

/** Looks at the checkout, before the first run and after each, and decides what follows. */
async function examine(lease: Lease, space: Space, seen: Goal, signal: AbortSignal): Promise<void> {
  const lastVerification = seen.verify ? await verify(lease, space, seen.verify, signal) : undefined;
  if (signal.aborted) return lease.change(() => {});
  const files = await takeSnapshot(checkoutOf(lease));
  const judged = { ...seen, lastVerification };
  const receipt = seen.next === "judge" && isProven(judged) ? await receiptFor(lease, judged, files) : undefined;

  await changeGoal(lease, seen, async (draft, goal) => {
    goal.lastVerification = lastVerification;
    if (receipt) {
      appendOrQueue(draft, receipt);
      return endGoal(draft, goal, receipt.result);
    }
    goal.baseline ??= { tree: files.tree, passed: lastVerification?.exitCode === 0 };
    const progress = hashOf(files.tree + JSON.stringify(draft.state.todo ?? []));
    goal.idleRuns = progress === goal.progress ? goal.idleRuns + 1 : 0;
    goal.progress = progress;
    if (goal.idleRuns < idleRunsAtMost || runLimit(goal, Date.now())) return dispatch(draft, goal);
    goal.next = "run";
    const words = oneLine(lastWords(await draftPath(draft)), 500);
    const detail = `${idleRunsAtMost} runs in a row changed nothing.${words && ` The agent says: ${words}`}`;
    await pauseGoal(draft, goal, { reason: "no-progress", detail });
  });
}

/** Takes the active goal one move on. */
export async function superviseGoal(lease: Lease, space: Space): Promise<void> {
  const goal = activeGoal(lease.conversation.state);
  if (!goal) return;
  try {
    if (goal.next === "run") await changeGoal(lease, goal, dispatch);
    else await untilStopped(lease, undefined, (signal) => examine(lease, space, goal, signal));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await changeGoal(lease, goal, (draft, current) =>
      pauseGoal(draft, current, { reason: "failure", detail: error.message }),
    );
  }
}
