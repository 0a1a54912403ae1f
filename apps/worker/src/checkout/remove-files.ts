import { rm } from "node:fs/promises";
import { execa } from "execa";
import { discardDrafts } from "./drafts.ts";
import { checkoutPaths, spacePaths } from "./paths.ts";

export async function removeTree(path: string): Promise<void> {
  const remove = () => rm(path, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(async () => {
    // Tools such as Go leave read-only folders, which only root can empty. chmod follows no link below its start.
    await execa("chmod", ["-R", "u+rwX", path], { reject: false });
    await remove();
  });
}

export async function removeCheckout(spaceId: string, conversationId: string): Promise<void> {
  const { dir, home, baseFile, state, store } = checkoutPaths(spaceId, conversationId);
  for (const path of [dir, home, baseFile, state, store]) await removeTree(path);
  await discardDrafts(spaceId, dir);
}

export const removeSpaceFolder = (spaceId: string): Promise<void> => removeTree(spacePaths(spaceId).root);
