import { sql } from "@wheelhouse/db";
import { Refusal } from "../refusal.ts";

export type Host = { name: string; sandboxed: boolean };

/** The hosts on which a worker is running now. A living worker holds an advisory lock on its id. */
export const liveHosts = (): Promise<Host[]> =>
  sql<Host>(
    `SELECT host AS name, bool_and(sandboxed) AS sandboxed FROM "WorkerProcess"
     WHERE "aliveTo" > now() AND NOT pg_try_advisory_xact_lock_shared(hashtextextended(id, 0)) GROUP BY host`,
  );

/** Chooses the host for a new space. */
export async function pickHost(): Promise<string> {
  const hosts = await liveHosts();
  const host = hosts[Math.floor(Math.random() * hosts.length)];
  if (!host) throw new Refusal("No worker is running. Start one with `wheelhouse worker`.", "SERVICE_UNAVAILABLE");
  return host.name;
}
