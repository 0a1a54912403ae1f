import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { makeFolder } from "@wheelhouse/core/make-folder";
import { postgresAccount } from "./binaries.ts";

/** A socket's path may take 107 bytes on Linux and 103 on macOS. */
const longestSocketPath = 103;
const port = 5432;
const socketName = `.s.PGSQL.${port}`;

export type Layout = ReturnType<typeof layoutOf>;

/** Where the parts of a data folder's cluster lie. Every process works it out alike, with nothing to look up. */
function layoutOf(dataDir: string) {
  makeFolder(dataDir, "700");
  const home = join(realpathSync(dataDir), "postgres");
  const name = `wheelhouse-${createHash("sha256").update(home).digest("hex").slice(0, 16)}`;
  // Not TMPDIR, which may be as long, and differs between a service and a shell.
  const sockets = Buffer.byteLength(join(home, socketName)) <= longestSocketPath ? home : join("/tmp", name);
  return {
    name,
    port,
    home,
    sockets,
    data: join(home, "data"),
    log: join(home, "server.log"),
    pidFile: join(home, "data", "postmaster.pid"),
    socketLock: join(sockets, `${socketName}.lock`),
    url: `postgresql://wheelhouse@localhost:${port}/postgres?host=${encodeURIComponent(sockets)}&sslmode=disable`,
  };
}

/** Makes the cluster's folders. Whoever can enter them has the whole database, so another user's are refused. */
export async function layOut(dataDir: string): Promise<Layout> {
  const layout = layoutOf(dataDir);
  const serverUid = (await postgresAccount()).uid;
  for (const folder of [layout.home, layout.sockets]) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const stats = lstatSync(folder);
    const isOurs = [process.getuid?.(), serverUid].includes(stats.uid);
    if (!stats.isDirectory() || !isOurs)
      throw new Error(`${folder} belongs to another user (${stats.uid}). Run Wheelhouse as the user who made it.`);
    if (stats.mode & 0o077) throw new Error(`Other users can enter ${folder}. Close it with \`chmod 700\`.`);
  }
  return layout;
}
