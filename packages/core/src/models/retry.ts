import type { Failure } from "./types.ts";

/** Calls for one step, the first included. */
export const maxAttempts = 6;

/** A provider that asks for more than this is better reported than waited for. */
const longestWaitMs = 15 * 60_000;

/** Milliseconds to wait before the next attempt, or null to give up. `failuresSoFar` counts this failure. */
export function retryDelay(failure: Failure, failuresSoFar: number): number | null {
  if (failure.kind !== "transient" || failuresSoFar >= maxAttempts) return null;
  const delay = failure.retryAfterMs ?? 1000 * 2 ** Math.max(0, failuresSoFar - 1);
  return delay > longestWaitMs ? null : delay;
}
