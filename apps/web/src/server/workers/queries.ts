import type { Reader } from "@wheelhouse/core/changes/requests";
import { readConversation } from "@wheelhouse/core/conversation/store";
import { Refusal } from "@wheelhouse/core/refusal";
import { makeWorkerPatch } from "@wheelhouse/core/vibe/requests";
import { diffStart } from "@wheelhouse/core/vibe/worker";
import { sql } from "@wheelhouse/db";
import type { InConversation } from "../access.ts";
import { findWorker } from "./controls.ts";

/** Micro-dollars by worker, for the calls that have ended; null where a price was unknown. */
export async function workerCosts(conversationId: string): Promise<Record<string, number | null>> {
  const rows = await sql<{ id: string; cost: number | null }>(
    `SELECT w.id, CASE WHEN count(cost) = count(*) THEN sum(cost)::float8 END AS cost
     FROM "Conversation" w JOIN "ModelCall" call ON call."conversationId" = w.id
     WHERE w."parentId" = $1 AND settled GROUP BY w.id`,
    [conversationId],
  );
  return Object.fromEntries(rows.map(({ id, cost }) => [id, cost]));
}

async function workerWithFiles(conversationId: string, id: string) {
  const worker = findWorker((await readConversation(conversationId)).state, id);
  const { since, name } = worker;
  if (!since) throw new Refusal(`${name} has no copy of the files.`, "PRECONDITION_FAILED");
  return { ...worker, since };
}

/** What the host needs to read a worker's diff. */
export async function readerOf({ conversationId, space }: InConversation, id: string): Promise<Reader> {
  return { spaceId: space.id, conversationId: id, since: diffStart(await workerWithFiles(conversationId, id)) };
}

/** Where to download a worker's unmerged work. */
export async function patchOf({ conversationId, space }: InConversation, workerId: string) {
  const { name, since } = await workerWithFiles(conversationId, workerId);
  const { hash } = await makeWorkerPatch.ask(space.host, { spaceId: space.id, conversationId, workerId, since });
  return { path: `/api/spaces/${space.id}/blobs/${hash}?name=${encodeURIComponent(name)}.patch` };
}
