import { type Sql, sql } from "@wheelhouse/db";
import { LRUCache } from "lru-cache";
import type { Entry } from "./entry.ts";
import { readPath } from "./path.ts";

type Head = { id: string; epoch: number; headSeq: number };
type Cached = { epoch: number; entries: readonly Entry[]; size: number };

const paths = new LRUCache<string, Cached>({
  max: 2000,
  maxSize: 128_000_000,
  // As long as a provider keeps a prompt cached. After that a rebuild is the smaller cost of a turn.
  ttl: 5 * 60_000,
  ttlAutopurge: true,
  sizeCalculation: ({ size }) => size,
});

const lastSeqOf = (cached: Cached) => cached.entries.at(-1)?.seq ?? 0;

function keep(id: string, base: Cached, added: readonly Entry[]): readonly Entry[] {
  const entries = base.entries.concat(added);
  paths.set(id, { epoch: base.epoch, entries, size: base.size + JSON.stringify(added).length });
  return entries;
}

/** The whole current path. Entries never change, so only those that this process has not seen are read. */
export async function loadPath({ id, epoch, headSeq }: Head, run: Sql = sql): Promise<readonly Entry[]> {
  const cached = paths.get(id);
  const base = cached?.epoch === epoch ? cached : { epoch, entries: [], size: 0 };
  const known = lastSeqOf(base);
  if (known === headSeq) return base.entries;
  if (known > headSeq) return base.entries.filter(({ seq }) => seq <= headSeq);
  return keep(id, base, await readPath(id, known, headSeq, run));
}

/** Spares reading back what this process has just committed. */
export function extendCachedPath({ id, epoch }: Head, appended: readonly Entry[]): void {
  const cached = paths.get(id);
  if (cached?.epoch === epoch && appended[0]?.parentSeq === lastSeqOf(cached)) keep(id, cached, appended);
}

/** The path of a conversation that is being changed, with what the change has appended so far. */
export async function draftPath(draft: Head & { appended: Entry[]; sql: Sql }): Promise<readonly Entry[]> {
  const headSeq = draft.appended[0]?.parentSeq ?? draft.headSeq;
  return (await loadPath({ id: draft.id, epoch: draft.epoch, headSeq }, draft.sql)).concat(draft.appended);
}
