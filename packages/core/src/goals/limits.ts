import type { Goal, PauseReason } from "./goal.ts";

export type Pause = { reason: PauseReason; detail: string };

export const idleRunsAtMost = 3;

/** The limits that also cut a run short. The cost cap is the ledger's to hold. */
export function stepLimit(goal: Goal, now: number): Pause | undefined {
  if (goal.deadline && now >= goal.deadline) return { reason: "deadline", detail: "Its time is up." };
  if (goal.maxTokens && goal.tokens >= goal.maxTokens) {
    return { reason: "token-cap", detail: `It has used its ${goal.maxTokens.toLocaleString("en")} tokens.` };
  }
}

/** Why no further run may start, if so. */
export function runLimit(goal: Goal, now: number): Pause | undefined {
  if (!goal.maxRuns || goal.runs < goal.maxRuns) return stepLimit(goal, now);
  const runs = `${goal.runs} ${goal.runs === 1 ? "run" : "runs"}`;
  return { reason: "run-cap", detail: goal.kind === "goal" ? `Not achieved in ${runs}.` : `It has made its ${runs}.` };
}

/** From 30 seconds to 15 minutes. */
export const faultDelay = (faults: number): number => Math.min(30_000 * 2 ** (faults - 1), 15 * 60_000);

/** A command that passed from the start proves nothing alone, and with no command the agent's word must do. */
export function isProven({ verify, lastVerification, baseline, claimed }: Goal): boolean {
  if (!verify) return claimed === true;
  return lastVerification?.exitCode === 0 && (claimed === true || !baseline?.passed);
}
