import { closeSync, constants, fsyncSync, openSync } from "node:fs";
import { bytesOf } from "./format.ts";

export type OpenFolder = { fd: number; path: Buffer; pathOf(name: string): Buffer };

/**
 * On Linux, what is in the folder is reached through its descriptor. So an agent that swaps a folder for a link
 * meanwhile leads nobody out of its checkout, and no path grows too long.
 */
export function openFolder(location: Buffer): OpenFolder {
  const fd = openSync(location, constants.O_RDONLY | constants.O_DIRECTORY | constants.O_NOFOLLOW);
  const path = process.platform === "linux" ? Buffer.from(`/proc/self/fd/${fd}`) : location;
  return { fd, path, pathOf: (name) => Buffer.concat([path, bytesOf(`/${name}`)]) };
}

/** Makes a rename in the folder last through a power cut. */
export function flushFolder(path: string): void {
  const fd = openSync(path, "r");
  fsyncSync(fd);
  closeSync(fd);
}
