import { randomUUID } from "node:crypto";
import { modelNameFor } from "../spaces/agents.ts";
import { loadSpace } from "../spaces/space.ts";
import type { EntryBody, Message, Named, RunEnd } from "./entry.ts";
import { stops } from "./live.ts";
import type { Run } from "./state.ts";
import { changeConversation, type Draft } from "./store.ts";

/** Adds an entry from outside the run: at once when the conversation is idle, else at the run's next step. */
export function appendOrQueue(draft: Draft, body: EntryBody, key?: string): void {
  if (draft.state.run) draft.state.queued.push({ key, body });
  else draft.append(body, key);
}

/** Starts the run that answers a message which is on the path. */
export async function startRun(draft: Draft, message: Message, agent: Named): Promise<void> {
  const { state } = draft;
  const model = await modelNameFor(await loadSpace(draft.spaceId), agent.id, state);
  const { author, ultrathink } = message;
  state.run = {
    id: randomUUID(),
    agent,
    userId: author.id,
    model,
    ultrathink,
    startedAt: Date.now(),
    steps: 0,
    failures: 0,
  };
  state.lastAgentId = agent.id;
  if (state.checkout.status === "failed") state.checkout = { status: "cloning" };
}

/**
 * Moves the queue onto the path, but for messages to other agents, which wait for runs of their own.
 * Returns whether the running agent was told something that it must answer.
 */
export function admitQueued(draft: Draft, run: Run): boolean {
  let steered = false;
  draft.state.queued = draft.state.queued.filter(({ body, key }) => {
    if (body.type === "message" && body.to) {
      if (body.to.id !== run.agent.id) return true;
      steered = true;
      run.ultrathink ??= body.ultrathink;
    }
    draft.append(body, key);
    return false;
  });
  return steered;
}

/** Ends the run. After a good end the next queued message gets its run; otherwise the queue is kept, unanswered. */
export async function endRun(draft: Draft, run: Run, outcome: RunEnd["outcome"], reason?: string): Promise<void> {
  const { state } = draft;
  if (outcome !== "done") for (const { body, key } of state.queued.splice(0)) draft.append(body, key);
  draft.append({ type: "end", runId: run.id, outcome, reason });
  state.run = null;
  for (const { body, key } of state.queued.splice(0)) {
    appendOrQueue(draft, body, key);
    if (!state.run && body.type === "message" && body.to) await startRun(draft, body, body.to);
  }
}

export const endStoppedRun = (draft: Draft, run: Run, by: Named): Promise<void> =>
  endRun(draft, run, "stopped", `Stopped by ${by.name}.`);

/** Stops the run, or the set-up command, and keeps what it produced. Returns whether there was anything to stop. */
export function stopRun(conversationId: string, by: Named): Promise<boolean> {
  return changeConversation(conversationId, async (draft) => {
    const { run, checkout } = draft.state;
    if (run && draft.leaseHolder && checkout.status === "ready") run.stoppedBy = by;
    else if (run) await endStoppedRun(draft, run, by);
    draft.afterCommit(() => stops.publish({ conversationId, runId: run?.id }));
    return run !== null || checkout.status === "setting-up";
  });
}
