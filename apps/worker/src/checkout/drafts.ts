import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { logFailure } from "@wheelhouse/core/log";
import { spacePaths } from "./paths.ts";

/** Writes files by relative path, with the folders that they need. */
export async function writeFiles(folder: string, files: Record<string, string>): Promise<void> {
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
}

/** None for a folder that does not exist. */
export const namesIn = async (folder: string): Promise<string[]> => (existsSync(folder) ? readdir(folder) : []);

/** Writes a file so that it is never seen in part. */
export async function replaceFile(path: string, text: string): Promise<void> {
  const draft = `${path}@${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, text);
  await rename(draft, path);
}

/** A new name for work on the target, which `discardDrafts` finds again. */
export const draftOf = (spaceId: string, target: string): string =>
  join(spacePaths(spaceId).drafts, `${basename(target)}@${randomUUID()}`);

const discard = (path: string) =>
  rm(path, { recursive: true, force: true, maxRetries: 3 }).catch(logFailure("Could not remove a draft"));

/** Removes what killed processes left of their attempts at a folder. */
export async function discardDrafts(spaceId: string, target: string): Promise<void> {
  const { drafts } = spacePaths(spaceId);
  for (const name of await namesIn(drafts))
    if (name.startsWith(`${basename(target)}@`)) await discard(join(drafts, name));
}

/** Fills a draft and moves it into place, so that the folder exists whole or not at all. The first to finish wins. */
export async function buildFolder(spaceId: string, target: string, fill: (draft: string) => Promise<void>) {
  const draft = draftOf(spaceId, target);
  try {
    await mkdir(draft, { recursive: true });
    await fill(draft);
    await mkdir(dirname(target), { recursive: true });
    await rename(draft, target);
  } catch (error) {
    await discard(draft);
    if (!existsSync(target)) throw error;
  }
  await discardDrafts(spaceId, target);
}
