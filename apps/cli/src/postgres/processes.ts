import { readdirSync, readFileSync, rmSync } from "node:fs";
import { execaSync } from "execa";
import type { Layout } from "./layout.ts";

/** Files under /proc and lock files may go at any moment. */
function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

function allProcesses(): { pid: number; title: string }[] {
  if (process.platform === "linux")
    return readdirSync("/proc")
      .filter((name) => /^\d+$/.test(name))
      .map((pid) => ({ pid: Number(pid), title: readOrEmpty(`/proc/${pid}/cmdline`) }));
  return execaSync({ lines: true })`ps -axww -o pid=,command=`.stdout.map((title) => ({
    pid: Number.parseInt(title, 10),
    title,
  }));
}

/** Found by the cluster's name in their titles: after a crash or a reboot, a recorded pid may be anyone's. */
export function processesOf({ name }: Layout): { servers: number[]; backends: number[] } {
  const all = allProcesses();
  const titled = (text: string) => all.filter(({ title }) => title.includes(text)).map(({ pid }) => pid);
  return { servers: titled(`--cluster_name=${name}`), backends: titled(`postgres: ${name}: `) };
}

/** False if there is no such process. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

export const recordedPid = (lockFile: string): number | undefined =>
  Number.parseInt(readOrEmpty(lockFile), 10) || undefined;

/** Clears away what a killed server left. True once nothing of the cluster runs, so that a new server may start. */
export function clearRemains(layout: Layout): boolean {
  // Read before the search, so that the locks of a server that is starting just now are never taken for stale.
  const locks = [layout.pidFile, layout.socketLock].map((path) => ({ path, pid: recordedPid(path) }));
  const { servers, backends } = processesOf(layout);
  if (servers.length > 0) return false;
  for (const pid of backends) sendSignal(pid, "SIGKILL");
  if (backends.length > 0) return false;
  // Postgres clears a dead process's lock itself, but not when the pid is now a stranger's or a zombie's.
  for (const { path, pid } of locks)
    if (pid && sendSignal(pid, 0) && recordedPid(path) === pid) rmSync(path, { force: true });
  return true;
}
