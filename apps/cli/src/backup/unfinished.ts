import { existsSync } from "node:fs";
import { join } from "node:path";

/** A restore unpacks into this folder, and removes it last of all. */
export const unfinishedRestore = "unfinished-restore";

export function refuseUnfinishedRestore(dataDir: string): void {
  if (existsSync(join(dataDir, unfinishedRestore)))
    throw new Error(
      `A restore into ${dataDir} has not finished. Wait for it or, if it was killed, empty the folder and the database and restore again.`,
    );
}
