import { changeConversation, readConversation } from "../conversation/store.ts";
import { noSuchEntry, placeOf, readTree } from "./tree.ts";

/** Names the place that an entry belongs to; null takes the name away. Its commit has watchers read the tree again. */
export async function labelPlace(conversationId: string, seq: number, label: string | null): Promise<void> {
  const { lead } = placeOf(await readTree(await readConversation(conversationId)), seq);
  if (!lead) throw noSuchEntry();
  await changeConversation(conversationId, (draft) =>
    draft.sql(`UPDATE "Entry" SET label = $3 WHERE "conversationId" = $1 AND seq = $2`, [draft.id, lead.seq, label]),
  );
}
