import { sql } from "@wheelhouse/db";
import type { Entry } from "../conversation/entry.ts";
import { readEntries } from "../conversation/path.ts";

const entriesAtOnce = 250;

/**
 * The current path from its root, in stretches that never part a tool call from its result. The path is fixed at the
 * start, so a run or a switch of branch meanwhile changes nothing.
 */
export async function* wholePath(conversationId: string): AsyncGenerator<Entry[]> {
  const [path] = await sql<{ seqs: number[] | null }>(
    `SELECT array_agg(seq ORDER BY seq) AS seqs FROM "Entry" WHERE "conversationId" = $1 AND "onPath"`,
    [conversationId],
  );
  const seqs = path?.seqs ?? [];
  const held: Entry[] = [];
  for (let start = 0; start < seqs.length; start += entriesAtOnce) {
    held.push(...(await readEntries(conversationId, seqs.slice(start, start + entriesAtOnce))));
    const lastSpoken = held.findLastIndex(({ body }) => body.type === "reply" || body.type === "message");
    yield held.splice(0, lastSpoken);
  }
  yield held;
}
