import { sql } from "@wheelhouse/db";
import { Refusal } from "../refusal.ts";

export type Host = { name: string; sandboxed: boolean };

/** The hosts on which a worker is running now. */
export const liveHosts = (): Promise<Host[]> =>
  sql<Host>(
    `SELECT host AS name, bool_and(sandboxed) AS sandboxed FROM "WorkerProcess" WHERE "aliveTo" > now() GROUP BY host`,
  );

/** Chooses the host for a new space. */
export async function pickHost(): Promise<string> {
  const hosts = await liveHosts();
  const host = hosts[Math.floor(Math.random() * hosts.length)];
  if (!host) throw new Refusal("No worker is running. Start one with `wheelhouse worker`.", "SERVICE_UNAVAILABLE");
  return host.name;
}
