import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Environment, hasEnded } from "@wheelhouse/cli/children";
import { stopService } from "@wheelhouse/cli/launcher/service";
import { sendSignal } from "@wheelhouse/cli/postgres/processes";
import { temporaryFolder } from "@wheelhouse/testing/database";
import { until } from "./timing.ts";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Linux's USER_HZ. */
const ticksPerSecond = 100;
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** A process may end at any moment, and its files go with it. */
const readProc = (pid: number, file: string) => readFile(`/proc/${pid}/${file}`, "utf8").catch(() => "");

async function readProcess(pid: number) {
  const stat = await readProc(pid, "stat");
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  // Numbered as in proc_pid_stat(5).
  const field = (number: number) => Number(fields[number - 3] ?? 0);
  return { pid, parent: field(4), ticks: field(14) + field(15) + field(16) + field(17), startedAt: field(22) };
}

/** A server with all that it started. Orphans have gone to process 1, and are its own if they are no older. */
async function familyOf(head: { pid: number; startedAt: number }) {
  const all = await Promise.all(readdirSync("/proc").map(Number).filter(Boolean).map(readProcess));
  const family = all.filter(
    ({ pid, parent, startedAt }) => pid === head.pid || (parent === 1 && startedAt >= head.startedAt),
  );
  for (const { pid } of family) family.push(...all.filter(({ parent }) => parent === pid));
  return family;
}

/** Proportional set size, in which a page that several processes share counts once. */
const pssKiB = async (pid: number) => Number((await readProc(pid, "smaps_rollup")).match(/^Pss:\s+(\d+)/m)?.[1] ?? 0);

const commandOf = async (pid: number) => (await readProc(pid, "cmdline")).replaceAll("\0", " ");

type Launch = { command: [string, ...string[]]; cwd: string; env: Environment; isReady: () => Promise<boolean> };

export type Processes = Awaited<ReturnType<typeof launch>>;

export async function launch({ command: [program, ...args], cwd, env, isReady }: Launch) {
  // Elsewhere, process 1 has children that are none of ours.
  if (!process.env.BENCH_ISOLATED) throw new Error("Run benchmarks through `npm run bench`, which isolates them.");
  const logFile = join(temporaryFolder("log"), "server.log");
  const logs = () => readFileSync(logFile, "utf8");
  const log = openSync(logFile, "a");
  const launchedAt = performance.now();
  const child = spawn(program, args, { cwd, env: env as NodeJS.ProcessEnv, stdio: ["ignore", log, log] });
  closeSync(log);
  await once(child, "spawn");
  const head = await readProcess(Number(child.pid));

  async function stop(): Promise<void> {
    const family = await familyOf(head);
    await stopService(child);
    for (const { pid } of [...family, ...(await familyOf(head))]) sendSignal(pid, "SIGKILL");
  }

  try {
    await until(
      "the server to start",
      () => {
        if (hasEnded(child)) throw new Error("The server ended as it started.");
        return isReady();
      },
      300_000,
    );
  } catch (error) {
    await stop();
    console.error(logs());
    throw error;
  }

  return {
    /** From the launch to the first good answer. */
    startMs: performance.now() - launchedAt,
    logs,
    stop,
    /** A running total: take the difference of two readings. An ended process is counted in whichever reaped it. */
    async cpuSeconds(): Promise<number> {
      return sum([await readProcess(1), ...(await familyOf(head))].map(({ ticks }) => ticks)) / ticksPerSecond;
    },
    /** Of all the processes, or of those whose command line matches. */
    async memoryMiB(command?: RegExp): Promise<number> {
      const sizeOf = async (pid: number) => (!command || command.test(await commandOf(pid)) ? pssKiB(pid) : 0);
      return sum(await Promise.all((await familyOf(head)).map(({ pid }) => sizeOf(pid)))) / 1024;
    },
  };
}
