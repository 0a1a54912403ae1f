export const formatDuration = (seconds: number) => `${seconds}s`;
export const parseLoop = (task: string): { task: string; maxRuns?: number; seconds?: number } => ({ task });
