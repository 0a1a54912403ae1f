import { dueAt } from "../conversation/due.ts";
import type { Message } from "../conversation/entry.ts";
import { assertOpen } from "../conversation/post.ts";
import type { ConversationState } from "../conversation/state.ts";
import { changeConversation, type Draft, noSuchConversation } from "../conversation/store.ts";
import { activeGoal } from "../goals/goal.ts";
import { limits } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import { assertRoomFor } from "./spawn.ts";
import { isBusy, takesMessages, type Worker } from "./worker.ts";

/** The state of a worker's own conversation, locked until the conductor's change commits. Never lock the other way. */
export async function lockWorker(conductor: Draft, id: string): Promise<ConversationState> {
  const query = `SELECT state FROM "Conversation" WHERE id = $1 FOR NO KEY UPDATE`;
  const [row] = await conductor.sql<{ state: string }>(query, [id]);
  if (!row) throw noSuchConversation();
  return JSON.parse(row.state);
}

function assertFew(waiting: number, { name }: Worker): void {
  if (waiting < limits.queuedMessages) return;
  throw new Refusal(`${limits.queuedMessages} messages are waiting for ${name}. Send this one once they are read.`);
}

/** Both rows change in one commit, so no crash leaves a worker marked as working that has nothing to do. */
export async function deliver(conductor: Draft, worker: Worker, message: Message): Promise<void> {
  const state = await lockWorker(conductor, worker.id);
  const { run, queued, assignment } = state;
  if (!assignment) throw noSuchConversation();
  const { pending = [] } = assignment;
  assertFew(queued.length + pending.length, worker);
  if (worker.status === "working" && run && !run.stoppedBy && pending.length === 0) {
    queued.push({ body: { ...message, to: run.agent } });
  } else {
    state.assignment = { ...assignment, unreported: true, pending: [...pending, message] };
  }
  const due = dueAt(state);
  await conductor.sql(`UPDATE "Conversation" SET state = $2, "dueAt" = $3 WHERE id = $1`, [
    worker.id,
    JSON.stringify(state),
    due === null ? null : new Date(due),
  ]);
  // An empty change tells its watchers and wakes it.
  conductor.afterCommit(() => changeConversation(worker.id, () => {}));

  if (worker.status === "working") return;
  const goalId = conductor.state.run ? conductor.state.run.goalId : activeGoal(conductor.state)?.id;
  Object.assign(worker, { status: "working", quiet: undefined, userId: message.author.id, goalId });
}

/** Steers a worker, or sets one going again on the conductor's present files. The author pays for a new run. */
export async function messageWorker(conductor: Draft, worker: Worker, message: Message): Promise<void> {
  assertOpen(conductor);
  if (!takesMessages(conductor.state, worker)) {
    const remedy = worker.callId ? "A delegate does not start again." : "Turn on /vibe to give it more work.";
    throw new Refusal(`${worker.name} has ended. ${remedy}`, "PRECONDITION_FAILED");
  }
  if (!isBusy(worker)) assertRoomFor(1, conductor.state);
  if (!worker.merging) return deliver(conductor, worker, message);
  assertFew(worker.merging.length, worker);
  worker.merging.push(message);
}
