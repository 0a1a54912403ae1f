import { randomUUID } from "node:crypto";
import type { Draft } from "../conversation/store.ts";
import { announce } from "../events/changes.ts";
import { oneLine } from "../text.ts";

export type NotificationKind = "mention" | "approval" | "goal" | "plan" | "handoff";

/** Puts a line into people's inboxes, as part of the change that gave cause for it. */
export async function notify(draft: Draft, userIds: string[], kind: NotificationKind, text: string): Promise<void> {
  for (const userId of new Set(userIds)) {
    await draft.sql(
      `INSERT INTO "Notification" (id, "userId", "conversationId", kind, text) VALUES ($1, $2, $3, $4, $5)`,
      [randomUUID(), userId, draft.id, kind, oneLine(text, 200)],
    );
    draft.afterCommit(() => announce({ topic: "inbox", userId }));
  }
}
