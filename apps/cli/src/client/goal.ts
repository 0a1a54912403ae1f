import type { Follower } from "./follow.ts";

export async function awaitGoal(_follower: Follower, _goalId: string): Promise<void> {}
