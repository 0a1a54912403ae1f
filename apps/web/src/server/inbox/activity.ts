// Keeps the left column and the inbox live from the commits that this process hears anyway, so a step pays nothing.
import { dueAt } from "@wheelhouse/core/conversation/due";
import { type Commit, live } from "@wheelhouse/core/conversation/live";
import { announce } from "@wheelhouse/core/events/changes";
import { logFailure } from "@wheelhouse/core/log";
import { sql } from "@wheelhouse/db";
import { LRUCache } from "lru-cache";

const gatherMs = 500;

const standings = new LRUCache<string, string>({ max: 5000 });
const changed = new Set<string>();

/** All of a state that a mark or an inbox item depends on. */
function standingOf({ state }: Commit): string {
  const wait = state.run?.wait;
  const goals = state.goals?.map(({ standing, approval }) => [standing.status, approval]);
  return JSON.stringify([dueAt(state) === null, wait?.type === "approval" && !wait.decision, goals]);
}

async function announceChanged(): Promise<void> {
  const ids = [...changed];
  changed.clear();
  const rows = await sql<{ spaceId: string }>(`SELECT DISTINCT "spaceId" FROM "Conversation" WHERE id = ANY($1)`, [
    ids,
  ]);
  await Promise.all(rows.map(({ spaceId }) => announce({ topic: "conversations", spaceId })));
}

live.listen(({ conversationId, event }) => {
  if (event.type !== "commit") return;
  const standing = standingOf(event);
  const isStep = event.state.run && !event.entries.some(({ body }) => body.type === "message");
  if (standing === standings.get(conversationId) && (isStep || event.entries.length === 0)) return;
  standings.set(conversationId, standing);
  if (changed.size === 0) {
    setTimeout(() => announceChanged().catch(logFailure("Could not announce activity")), gatherMs).unref();
  }
  changed.add(conversationId);
});
