import { Refusal } from "@wheelhouse/core/refusal";
import { LRUCache } from "lru-cache";

const attemptsAtMost = 10;
const minutes = 5;
const attempts = new LRUCache<string, number>({ max: 50_000, ttl: minutes * 60_000, noUpdateTTL: true });

/** Slows the guessing of a password. An attempt counts from its start, so that parallel ones gain nothing. */
export async function countingAttempts<Result>(key: string, attempt: () => Promise<Result>): Promise<Result> {
  const made = attempts.get(key) ?? 0;
  if (made >= attemptsAtMost) {
    throw new Refusal(`Too many wrong passwords. Try again in ${minutes} minutes.`, "TOO_MANY_REQUESTS");
  }
  attempts.set(key, made + 1);
  const result = await attempt();
  attempts.delete(key);
  return result;
}
