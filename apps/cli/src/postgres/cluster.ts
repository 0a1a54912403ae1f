import type { ChildProcess } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { hasEnded, tether } from "../children.ts";
import { type Layout, layOut } from "./layout.ts";
import { clearRemains, processesOf, recordedPid, sendSignal } from "./processes.ts";
import { lastLogLines, type Settings, startServer } from "./server.ts";

export type Cluster = {
  url: string;
  /** Settles when the server has died or been stopped. Open the cluster again to bring it back. */
  lost: Promise<void>;
  /** Stops the server, unless another process still has the cluster open. */
  close(): Promise<void>;
};

/** Each process that has the cluster open holds a share of this advisory lock, so the last one can tell. */
const inUseLock = 0x77686565;
const startsAtMost = 3;
/** Long enough to replay the log after a crash. */
const patienceMs = 300_000;
const nobodyListens = ["ENOENT", "ECONNREFUSED"];

/** Opens the data folder's private Postgres cluster: creates it, starts it, recovers it or joins it, as needed. */
export async function openCluster(dataDir: string, settings: Settings = {}): Promise<Cluster> {
  const layout = await layOut(dataDir);
  let server: ChildProcess | undefined;
  let untie = () => {};
  let starts = 0;

  for (const deadline = Date.now() + patienceMs; ; await sleep(25)) {
    const client = new pg.Client({ connectionString: layout.url, connectionTimeoutMillis: 10_000 });
    const lost = new Promise<void>((resolve) => client.on("error", () => resolve()).on("end", resolve));
    try {
      await client.connect();
      await client.query("SELECT pg_advisory_lock_shared($1)", [inUseLock]);
      return { url: layout.url, lost, close: () => leave(client, layout).finally(untie) };
    } catch (error) {
      void client.end();
      const { code = "", message } = error as NodeJS.ErrnoException;
      if (Date.now() > deadline) throw new Error(`Postgres does not answer (${message}). See ${layout.log}.`);
      const isStarting = server && !hasEnded(server);
      if (isStarting || !nobodyListens.includes(code) || !clearRemains(layout)) continue;
    }
    if (++starts > startsAtMost)
      throw new Error(`Postgres did not start. From ${layout.log}:\n${lastLogLines(layout)}`);
    server = await startServer(layout, settings);
    server.unref();
    untie = tether(server, "INT");
  }
}

async function leave(client: pg.Client, layout: Layout): Promise<void> {
  const isLast = await client
    .query("SELECT pg_advisory_unlock_shared($1), pg_try_advisory_lock($1) AS alone", [inUseLock])
    .then(
      ({ rows }) => rows[0].alone,
      () => false,
    );
  const pid = recordedPid(layout.pidFile);
  const isRunning = () => pid !== undefined && processesOf(layout).servers.includes(pid);
  // Postgres takes SIGINT as a fast, clean shutdown.
  if (isLast && pid && isRunning() && sendSignal(pid, "SIGINT")) while (isRunning()) await sleep(20);
  await client.end();
}
