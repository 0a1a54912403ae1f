import { setTimeout as sleep } from "node:timers/promises";

let underWay = 0;

/** For work that a stop should wait for: a paid call would be wasted, and a push would miss the audit log. */
export function toTheEnd<Result>(work: Promise<Result>): Promise<Result> {
  underWay++;
  return work.finally(() => underWay--);
}

/** Resolves once no such work is under way, or after `graceMs`. */
export async function drain(graceMs: number): Promise<void> {
  for (const deadline = Date.now() + graceMs; underWay > 0 && Date.now() < deadline; ) await sleep(20);
}
