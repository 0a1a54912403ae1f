import type { Lease } from "./lease.ts";

export type Work = { lease?: Lease | null; wokenAgain: boolean };

/** The conversations that this process is claiming, holding or cleaning up after. */
export const busy = new Map<string, Work>();

export function abandonAll(): void {
  for (const { lease } of busy.values()) lease?.abandon();
}

let draining = false;

/** From now on this process claims nothing, and gives each run up at its next step. */
export function startDraining(): void {
  draining = true;
}

export const isDraining = (): boolean => draining;
