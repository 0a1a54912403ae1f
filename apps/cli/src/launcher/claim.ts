import { once } from "node:events";
import { rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { layOut } from "../postgres/layout.ts";

async function answers(path: string): Promise<boolean> {
  const socket = connect(path);
  return once(socket, "connect")
    .then(() => true)
    .catch(() => false)
    .finally(() => socket.destroy());
}

/** Holds the data folder until this process ends. Unlike a pid file, a socket stops answering however that happens. */
export async function claimDataFolder(dataDir: string): Promise<void> {
  const path = join((await layOut(dataDir)).sockets, "start.sock");
  const server = createServer((socket) => socket.destroy()).unref();
  const listen = () => once(server.listen(path), "listening");
  await listen().catch(async () => {
    if (await answers(path))
      throw new Error(`Wheelhouse is already running on ${dataDir}. Stop it, or set WHEELHOUSE_DATA_DIR to another.`);
    rmSync(path, { force: true });
    await listen();
  });
}
