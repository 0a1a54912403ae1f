import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";

export type Environment = Record<string, string | undefined>;

export const hasEnded = (child: ChildProcess): boolean => child.exitCode !== null || child.signalCode !== null;

/**
 * Sends `child` a signal if this process dies, even by `kill -9`: a shell waits on a pipe that only our death closes.
 * Returns a function that lets the child live on instead.
 */
export function tether(child: ChildProcess, signal: "INT" | "KILL"): () => void {
  const watcher = spawn("/bin/sh", ["-c", `read -r _ || kill -${signal} ${child.pid}`], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watcher.unref();
  (watcher.stdin as Socket).unref();
  const untie = () => void watcher.kill("SIGKILL");
  child.once("exit", untie);
  return untie;
}
