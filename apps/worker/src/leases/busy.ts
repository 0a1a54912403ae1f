import type { Lease } from "./lease.ts";

export type Work = { lease?: Lease | null; wokenAgain: boolean };

/** The conversations that this process is claiming, holding or cleaning up after. */
export const busy = new Map<string, Work>();

export function abandonAll(): void {
  for (const { lease } of busy.values()) lease?.abandon();
}
