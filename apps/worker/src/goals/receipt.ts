import { spent } from "@wheelhouse/core/budget/caps";
import type { Snapshot } from "@wheelhouse/core/conversation/entry";
import { type Goal, goalCap, type Receipt } from "@wheelhouse/core/goals/goal";
import type { Lease } from "../leases/lease.ts";
import { changesToReview } from "./review.ts";

export async function receiptFor(lease: Lease, goal: Goal, files: Snapshot): Promise<Receipt> {
  const [review, cost] = await Promise.all([changesToReview(lease, goal, files.tree), spent(goalCap(goal).account)]);
  const { verify: command, lastVerification } = goal;
  const verification = command && lastVerification ? { command, ...lastVerification } : undefined;
  return {
    type: "receipt",
    goalId: goal.id,
    kind: goal.kind,
    objective: goal.objective,
    result: !verification ? "unverified" : review.length > 0 ? "needs-review" : "done",
    verification,
    commit: files.head,
    snapshot: files.id,
    cost: goal.maxTokens ? null : cost,
    runs: goal.runs,
    review,
  };
}
