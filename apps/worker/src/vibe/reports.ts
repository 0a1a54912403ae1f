import { lastWords } from "@wheelhouse/core/conversation/last-words";
import { loadPath } from "@wheelhouse/core/conversation/path-cache";
import { appendOrQueue, startRun } from "@wheelhouse/core/conversation/runs";
import { changeConversation } from "@wheelhouse/core/conversation/store";
import { activeGoal } from "@wheelhouse/core/goals/goal";
import { currentAgent } from "@wheelhouse/core/spaces/agents";
import type { Space } from "@wheelhouse/core/spaces/space";
import { crewOf, hasBusyWorkers, isBusy, type Worker } from "@wheelhouse/core/vibe/worker";
import type { Lease } from "../leases/lease.ts";

const reportLength = 4000;

/** Tells the conductor's conversation how a worker's run ended. */
export async function reportToConductor(lease: Lease): Promise<void> {
  const { id, state } = lease.conversation;
  if (!state.assignment) return;
  const path = await loadPath(lease.conversation);
  const end = path.map(({ body }) => body).findLast((body) => body.type === "end");
  const status = end?.outcome === "done" ? "finished" : (end?.outcome ?? "failed");
  const words =
    status === "finished" ? lastWords(path).slice(0, reportLength) : `${end?.reason} Its work is not merged.`;
  await changeConversation(state.assignment.parentId, ({ state: { workers } }) => {
    const worker = workers?.find((each) => each.id === id);
    if (worker?.status === "working") Object.assign(worker, { status, report: `${worker.name} ${status}: ${words}` });
  });
  await lease.change(({ state: { assignment } }) => {
    if (assignment) assignment.unreported = undefined;
  });
}

/** The reports that are ready, each given out once. */
export function takeReports(crew: Worker[]): string {
  const ready = crew.filter((worker) => worker.report && !isBusy(worker));
  const text = ready.map(({ report }) => report).join("\n\n");
  for (const worker of ready) worker.report = undefined;
  return text;
}

/** A conductor that ended its turn without waiting is told in a note, and called back once the last worker is done. */
export function briefConductor(lease: Lease, space: Space): Promise<void> {
  return lease.change(async (draft) => {
    const { state } = draft;
    const crew = crewOf(state, undefined);
    const last = crew.findLast(({ report }) => report);
    const text = takeReports(crew);
    if (text) appendOrQueue(draft, { type: "note", title: "From the workers", text });
    // A goal calls its agent back by itself, and one that is paused must stay quiet.
    if (!last || last.goalId || state.run || state.mode !== "vibe" || hasBusyWorkers(state) || activeGoal(state))
      return;
    const { id, name } = currentAgent(space, state);
    await startRun(draft, { author: { id: last.userId, name } }, { id, name });
  });
}
