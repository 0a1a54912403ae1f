import { randomBytes } from "node:crypto";
import type { z } from "zod";
import type { Message, Named } from "../conversation/entry.ts";
import { assertOpen } from "../conversation/post.ts";
import { appendOrQueue, newRun, startRun } from "../conversation/runs.ts";
import { type ConversationState, initialState, type Run } from "../conversation/state.ts";
import { changeConversation, type Draft } from "../conversation/store.ts";
import { wake } from "../conversation/wake.ts";
import { Refusal } from "../refusal.ts";
import type { Space } from "../spaces/space.ts";
import { oneLine } from "../text.ts";
import type { assignment } from "./tools.ts";
import { isBusy, type Worker, workersAtMost } from "./worker.ts";

const endedWorkersKept = 40;

export function assertRoomFor(count: number, { workers = [] }: ConversationState): void {
  if (workers.filter(isBusy).length + count > workersAtMost) {
    throw new Refusal(`At most ${workersAtMost} workers work at once. Wait for one to finish.`, "TOO_MANY_REQUESTS");
  }
}

/** The newest worker of that name. */
export function workerNamed({ workers = [] }: ConversationState, name: string): Worker {
  const worker = workers.findLast((each) => each.name.toLowerCase() === name.trim().toLowerCase());
  if (worker) return worker;
  throw new Refusal(
    `There is no worker named "${oneLine(name, 40)}". There are: ${workers.map((each) => each.name).join(", ") || "none"}.`,
  );
}

/** Creates a worker's conversation, with its task queued for its first run, as part of the conductor's change. */
export async function spawnWorker(
  draft: Draft,
  run: Run,
  space: Space,
  { name, task, tier }: z.output<typeof assignment>,
  callId?: string,
): Promise<void> {
  const id = randomBytes(9).toString("base64url");
  const model = (tier === "fast" ? space.fastModel : space.goodModel) ?? run.model;
  const body: Message = {
    type: "message",
    author: { id: run.userId, name: `@${run.agent.name}` },
    text: task,
    to: run.agent,
  };
  const state: ConversationState = {
    ...initialState,
    run: newRun(run.agent, run.userId, model),
    queued: [{ body }],
    model,
    lastAgentId: run.agent.id,
    assignment: { parentId: draft.id, tier },
  };
  await draft.sql(
    `INSERT INTO "Conversation" (id, "spaceId", "parentId", title, "createdById", state, "dueAt") VALUES ($1, $2, $3, $4, $5, $6, 'epoch')`,
    [id, space.id, draft.id, name, run.userId, JSON.stringify(state)],
  );
  const { workers = [] } = draft.state;
  const forgotten = workers.filter(({ status, report }) => status === "merged" && !report).slice(0, -endedWorkersKept);
  const worker: Worker = {
    id,
    name,
    task: oneLine(task, 200),
    tier,
    userId: run.userId,
    status: "working",
    callId,
    goalId: run.goalId,
  };
  draft.state.workers = [...workers.filter((each) => !forgotten.includes(each)), worker];
  draft.afterCommit(() => wake({ id, spaceId: space.id }));
}

/** Steers a worker, or sets one going again on the conductor's present files. `author.id` pays for a new run. */
export async function messageWorker(
  parentId: string,
  find: (state: ConversationState) => Worker,
  author: Named,
  text: string,
): Promise<void> {
  const id = await changeConversation(parentId, (draft) => {
    assertOpen(draft);
    const worker = find(draft.state);
    if (worker.status !== "working" && (draft.state.mode !== "vibe" || worker.callId)) {
      throw new Refusal(`${worker.name} has ended, and workers start only in vibe mode.`, "PRECONDITION_FAILED");
    }
    if (!isBusy(worker)) assertRoomFor(1, draft.state);
    Object.assign(worker, { status: "working", report: undefined, goalId: draft.state.run?.goalId ?? worker.goalId });
    return worker.id;
  });
  await changeConversation(id, async (draft) => {
    const { state } = draft;
    const to = state.run?.agent ?? { id: state.lastAgentId ?? "", name: draft.title };
    const message: Message = { type: "message", author, text, to };
    appendOrQueue(draft, message);
    if (state.run) return;
    state.checkout = { status: "cloning" };
    await startRun(draft, message, to);
  });
}
