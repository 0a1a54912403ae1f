import { type Sql, sql } from "@wheelhouse/db";
import type { Entry } from "./entry.ts";

type Row = { seq: number; parentSeq: number; at: number; key: string | null; body: string };

const columns = `seq, "parentSeq", (extract(epoch FROM "createdAt") * 1000)::float8 AS at, key, body`;
const toEntry = ({ key, body, ...row }: Row): Entry => ({ ...row, key: key ?? undefined, body: JSON.parse(body) });

/** The current path after `after`, up to and including `head`, oldest first. */
export async function readPath(conversationId: string, after: number, head: number, run: Sql = sql): Promise<Entry[]> {
  if (head <= after) return [];
  const rows = await run<Row>(
    `SELECT ${columns} FROM "Entry" WHERE "conversationId" = $1 AND seq > $2 AND seq <= $3 AND "onPath" ORDER BY seq`,
    [conversationId, after, head],
  );
  return rows.map(toEntry);
}

/** The last `count` entries of the current path before `before`, oldest first. */
export async function readPage(conversationId: string, before: number, count: number): Promise<Entry[]> {
  const rows = await sql<Row>(
    `SELECT ${columns} FROM "Entry" WHERE "conversationId" = $1 AND seq < $2 AND "onPath" ORDER BY seq DESC LIMIT $3`,
    [conversationId, before, count],
  );
  return rows.map(toEntry).reverse();
}

/** An entry as people get it, without the bulk that only models read. */
export function forPeople(entry: Entry): Entry {
  const { body } = entry;
  if (body.type === "briefing") {
    return { ...entry, body: { ...body, skills: "", files: body.files.map(({ path }) => ({ path, text: "" })) } };
  }
  if (body.type !== "reply" || !body.parts.some((part) => part.metadata)) return entry;
  return { ...entry, body: { ...body, parts: body.parts.map(({ metadata: _, ...part }) => part) } };
}
