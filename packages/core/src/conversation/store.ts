import { type Sql, sql, transaction } from "@wheelhouse/db";
import { logFailure } from "../log.ts";
import { Refusal } from "../refusal.ts";
import { searchTextOf } from "../search/said.ts";
import { dueAt } from "./due.ts";
import type { Entry, EntryBody } from "./entry.ts";
import { live } from "./live.ts";
import { forPeople } from "./path.ts";
import { extendCachedPath } from "./path-cache.ts";
import type { ConversationState } from "./state.ts";
import { wake } from "./wake.ts";

export type Conversation = {
  id: string;
  spaceId: string;
  title: string;
  archived: boolean;
  state: ConversationState;
  version: number;
  epoch: number;
  lastSeq: number;
  headSeq: number;
  leaseHolder: string | null;
  fence: number;
};

/** A conversation under its row lock. Change its fields and append to it; all of that commits together. */
export type Draft = Conversation & {
  sql: Sql;
  append(body: EntryBody, key?: string): Entry;
  /** What this change has appended so far. */
  appended: Entry[];
  /** For what must not happen unless the change commits. */
  afterCommit(action: () => unknown): void;
};

export type ConversationRow = Omit<Conversation, "state"> & { state: string };

export const conversationColumns = `id, "spaceId", title, "archivedAt" IS NOT NULL AS archived, state, version, epoch,
  "lastSeq", "headSeq", "leaseHolder", fence`;

export function toConversation(row: ConversationRow | undefined): Conversation {
  if (!row) throw noSuchConversation();
  return { ...row, state: JSON.parse(row.state) };
}

export const noSuchConversation = () =>
  new Refusal("This conversation does not exist, or you are not in its space.", "NOT_FOUND");

export async function readConversation(id: string): Promise<Conversation> {
  const [row] = await sql<ConversationRow>(`SELECT ${conversationColumns} FROM "Conversation" WHERE id = $1`, [id]);
  return toConversation(row);
}

/** The one way to change a conversation. It tells the watchers, and wakes a worker if that leaves work to do. */
export async function changeConversation<T>(id: string, change: (draft: Draft) => T | Promise<T>): Promise<T> {
  const actions: (() => unknown)[] = [];
  const { draft, result } = await transaction(async (sql) => {
    const [row] = await sql<ConversationRow>(
      `SELECT ${conversationColumns} FROM "Conversation" WHERE id = $1 FOR NO KEY UPDATE`,
      [id],
    );
    const draft: Draft = {
      ...toConversation(row),
      sql,
      appended: [],
      afterCommit: (action) => void actions.push(action),
      append(body, key) {
        const entry = { seq: ++draft.lastSeq, parentSeq: draft.headSeq, at: Date.now(), key, body };
        draft.headSeq = entry.seq;
        draft.appended.push(entry);
        return entry;
      },
    };
    const result = await change(draft);
    // The job travels while this commits; the worker's claim waits for the row. A wake-up for nothing does no harm.
    const due = dueAt(draft.state);
    if (due !== null && !draft.leaseHolder) wake(draft, due).catch(logFailure("Could not wake a worker"));
    await save(draft, due);
    return { draft, result };
  });

  extendCachedPath(draft, draft.appended);
  const { version, epoch, state } = draft;
  const entries = draft.appended.map(forPeople);
  void live.publish({ conversationId: id, event: { type: "commit", version, epoch, state, entries } });
  for (const action of actions) Promise.resolve().then(action).catch(logFailure("A change's follow-up failed"));
  return result;
}

async function save(draft: Draft, due: number | null): Promise<void> {
  const { appended } = draft;
  await draft.sql(
    `WITH appended AS (
       INSERT INTO "Entry" ("conversationId", seq, "parentSeq", type, body, key, "createdAt", "searchText")
       SELECT $1, * FROM unnest($2::int[], $3::int[], $4::text[], $5::text[], $6::text[], $7::timestamptz[], $16::text[])
     )
     UPDATE "Conversation" SET title = $8, state = $9, version = $10, epoch = $11, "lastSeq" = $12, "headSeq" = $13,
       "leaseHolder" = $14, "dueAt" = $15, "activeAt" = CASE WHEN 'message' = ANY($4) THEN now() ELSE "activeAt" END
     WHERE id = $1`,
    [
      draft.id,
      appended.map((entry) => entry.seq),
      appended.map((entry) => entry.parentSeq),
      appended.map((entry) => entry.body.type),
      appended.map((entry) => JSON.stringify(entry.body)),
      appended.map((entry) => entry.key ?? null),
      appended.map((entry) => new Date(entry.at)),
      draft.title,
      JSON.stringify(draft.state),
      ++draft.version,
      draft.epoch,
      draft.lastSeq,
      draft.headSeq,
      draft.leaseHolder,
      due === null ? null : new Date(due),
      appended.map((entry) => searchTextOf(entry.body)),
    ],
  );
}
