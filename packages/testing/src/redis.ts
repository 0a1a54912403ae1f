import { spawn } from "node:child_process";
import { once } from "node:events";
import { tether } from "@wheelhouse/cli/children";
import { stopService } from "@wheelhouse/cli/launcher/service";
import { execa } from "execa";
import { freePort } from "./ports.ts";

/** A Redis of its own that keeps nothing on disk, so a restart empties it. */
export async function startRedis() {
  const port = String(await freePort());

  async function start() {
    const child = spawn("redis-server", ["--bind", "127.0.0.1", "--port", port, "--save", ""], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    tether(child, "KILL");
    for (let output = ""; !output.includes("Ready to accept"); ) output += await once(child.stdout, "data");
    child.stdout.resume();
    return child;
  }

  let server = await start();
  const stop = () => stopService(server, "SIGKILL");
  return {
    url: `redis://127.0.0.1:${port}`,
    stop,
    command: async (...words: string[]) => (await execa("redis-cli", ["-p", port, ...words])).stdout,
    async restart() {
      await stop();
      server = await start();
    },
  };
}
