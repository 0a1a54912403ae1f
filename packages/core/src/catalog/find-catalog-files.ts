import { commandFolders, isCatalogPath, limits, skillFolders } from "@wheelhouse/commands";
import type { FoundFile, Walk } from "./walk.ts";

/** An index is loaded whole, so all its files together may hold no more than this. */
export const indexBytesAtMost = 200_000_000;

function withinLimits(walk: Walk, files: FoundFile[]): FoundFile[] {
  let bytes = 0;
  for (const [count, { path, stats }] of files.entries()) {
    bytes += Number(stats.size);
    if (count < limits.files && bytes <= indexBytesAtMost) continue;
    const limit = count < limits.files ? `${indexBytesAtMost / 1e6} MB of` : limits.files.toLocaleString("en");
    const others = files.length - count - 1;
    walk.skip(path, `the limit is ${limit} command and skill files, and ${others} more come after it. Remove some.`);
    return files.slice(0, count);
  }
  return files;
}

/** A repository's command files, skills and context file. */
export async function findCatalogFiles(walk: Walk): Promise<{ files: FoundFile[]; contextFiles: FoundFile[] }> {
  const commands = await walk.files(commandFolders, isCatalogPath);
  const skills = await walk.files(skillFolders, isCatalogPath);
  const contextFile = (await walk.file("AGENTS.md")) ?? (await walk.file("CLAUDE.md"));
  return { files: withinLimits(walk, [...commands, ...skills]), contextFiles: contextFile ? [contextFile] : [] };
}
