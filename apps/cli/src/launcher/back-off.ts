import { setTimeout as sleep } from "node:timers/promises";

const firstMs = 100;
const longestMs = 5000;
const calmMs = 30_000;

/** Makes a wait that doubles while failures follow each other closely, and ends early on `stopping`. */
export function backOff(stopping: AbortSignal): () => Promise<void> {
  let delay = 0;
  let lastFailure = 0;
  return async () => {
    delay = Date.now() - lastFailure > calmMs ? firstMs : Math.min(delay * 2, longestMs);
    lastFailure = Date.now();
    await sleep(delay, undefined, { signal: stopping }).catch(() => {});
  };
}
