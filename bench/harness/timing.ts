import { setTimeout as sleep } from "node:timers/promises";

export const range = (count: number): number[] => [...Array(count).keys()];

/** Nearest rank: `percentile(values, 95)`. */
export function percentile(values: number[], rank: number): number {
  const value = Float64Array.from(values).sort()[Math.ceil((rank * values.length) / 100) - 1];
  if (value === undefined) throw new Error("Nothing was measured.");
  return value;
}

/** Runs `work` so many times, one after the other. */
export async function repeat<T>(count: number, work: (index: number) => T | Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (const index of range(count)) results.push(await work(index));
  return results;
}

/** The milliseconds that `work` takes. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const gaveUp = (what: string, ms: number) => new Error(`Gave up waiting for ${what} after ${ms / 1000} s.`);

export async function within<T>(ms: number, what: string, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(gaveUp(what, ms)), ms);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

export async function until(what: string, isDone: () => boolean | Promise<boolean>, ms = 60_000): Promise<void> {
  const deadline = performance.now() + ms;
  while (!(await isDone())) {
    if (performance.now() > deadline) throw gaveUp(what, ms);
    await sleep(10);
  }
}
