import { existsSync } from "node:fs";
import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { config } from "@wheelhouse/core/config";
import type { Conversation } from "@wheelhouse/core/conversation/store";
import { sql } from "@wheelhouse/db";
import { replaceFile } from "../checkout/drafts.ts";
import { restoreSnapshot, type Snapshot } from "../checkout/snapshots.ts";

/** Where a conversation stood before a switch began to change its files, which no transaction can take back. */
type Journal = { spaceId: string; epoch: number; lastSeq: number; files: Snapshot };

const folder = join(config.dataDir, "switches");
const fileOf = (conversationId: string) => join(folder, conversationId);

export const openJournal = ({ id, spaceId, epoch, lastSeq }: Conversation, files: Snapshot): Promise<void> =>
  replaceFile(fileOf(id), JSON.stringify({ spaceId, epoch, lastSeq, files } satisfies Journal));

/**
 * Puts the files back if the switch never reached the database, unless a turn has worked on them since. The caller
 * has just taken the lease, or holds it still.
 */
export async function settleJournal(conversationId: string): Promise<void> {
  const file = fileOf(conversationId);
  if (!existsSync(file)) return;
  const { spaceId, epoch, lastSeq, files }: Journal = JSON.parse(await readFile(file, "utf8"));
  // The lock waits for a commit that is still on its way.
  const unmoved = await sql(
    `SELECT FROM "Conversation" WHERE id = $1 AND epoch = $2
       AND NOT EXISTS (SELECT FROM "Entry" WHERE "conversationId" = $1 AND seq > $3 AND type = 'files-before')
     FOR SHARE`,
    [conversationId, epoch, lastSeq],
  );
  if (unmoved.length > 0) await restoreSnapshot({ spaceId, conversationId }, files);
  await rm(file, { force: true });
}

/** The conversations with a switch under way, or cut off. */
export const openJournals = async (): Promise<string[]> =>
  existsSync(folder) ? (await readdir(folder)).filter((name) => !name.includes("@")) : [];
