import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { Refusal } from "./refusal.ts";

/**
 * Makes a folder that a person has named, with its parents. Node's recursive mkdir never returns where a parent exists
 * and yet takes no new names, as /proc does.
 */
export function makeFolder(path: string, mode?: "700"): void {
  if (existsSync(`${path}/.`)) return;
  const { status, stderr, error } = spawnSync("mkdir", ["-p", ...(mode ? ["-m", mode] : []), "--", path]);
  if (status === 0) return;
  throw new Refusal(`The folder ${path} could not be made. Choose another.\n${error ?? stderr}`.trim());
}
