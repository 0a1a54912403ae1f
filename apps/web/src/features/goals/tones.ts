import type { GoalResult } from "@wheelhouse/core/goals/goal";

export const resultTones = {
  done: "success",
  unverified: "neutral",
  "needs-review": "warning",
  dropped: "neutral",
} as const satisfies Record<GoalResult, string>;
