export const goalFlags: { value: string }[] = [];
export const parseGoal = (
  objective: string,
): { objective: string; budgetUsd?: number; maxRuns?: number; days?: number; verify?: string } => ({ objective });
