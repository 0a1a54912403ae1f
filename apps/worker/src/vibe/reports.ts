import type { Entry } from "@wheelhouse/core/conversation/entry";
import { lastWords } from "@wheelhouse/core/conversation/last-words";
import { loadPath } from "@wheelhouse/core/conversation/path-cache";
import { appendOrQueue, startRun } from "@wheelhouse/core/conversation/runs";
import { changeConversation, type Draft } from "@wheelhouse/core/conversation/store";
import { activeGoal } from "@wheelhouse/core/goals/goal";
import { logFailure } from "@wheelhouse/core/log";
import { currentAgent } from "@wheelhouse/core/spaces/agents";
import type { Space } from "@wheelhouse/core/spaces/space";
import { lockWorker } from "@wheelhouse/core/vibe/message";
import {
  addToReport,
  crewOf,
  diffStart,
  hasBusyWorkers,
  isBusy,
  sizeOf,
  type Worker,
  workerIn,
} from "@wheelhouse/core/vibe/worker";
import { readChanges } from "../changes/read-changes.ts";
import type { Lease } from "../leases/lease.ts";
import { checkoutOf } from "../runs/files-before.ts";
import { tellGoal } from "./goal.ts";
import { followSwitch } from "./handed-work.ts";
import { recordInConductor } from "./record.ts";

const reportLength = 4000;

/** Reports wait in the conversation's state, which every watcher is sent. */
export const clipReport = (text: string): string =>
  text.length > reportLength ? `${text.slice(0, reportLength)}\n[The rest is cut.]` : text;

function lastRun(path: readonly Entry[]): Entry[] {
  const [before = -1, last = -1] = [-1, ...path.flatMap(({ body }, at) => (body.type === "end" ? at : []))].slice(-2);
  return path.slice(before + 1, last + 1);
}

async function recordEnd(conductor: Draft, worker: Worker, run: Entry[]): Promise<void> {
  const end = run.at(-1)?.body;
  if (end?.type !== "end") throw new Error("A worker reports a run that has not ended.");
  worker.status = end.outcome === "done" ? "finished" : end.outcome;
  if (end.outcome === "stopped") worker.quiet = true;
  const words = end.outcome === "done" ? lastWords(run) : `${end.reason} Its work is not merged.`;
  addToReport(worker, `${worker.name} ${worker.status}: ${clipReport(words)}`);
  await tellGoal(conductor, worker, end);
}

/** Stored, so that the panel reads no checkout for a worker that has ended. */
async function recordSize(lease: Lease, parentId: string, worker: Worker): Promise<void> {
  const since = diffStart(worker);
  if (!since) return;
  const size = sizeOf(await readChanges({ ...checkoutOf(lease), since }, []));
  await recordInConductor(parentId, worker.id, { size });
}

async function startPending(draft: Draft, space: Space): Promise<void> {
  const { state } = draft;
  if (!state.assignment) return;
  const { pending = [], unreported, ...assignment } = state.assignment;
  state.assignment = assignment;
  const [first] = pending;
  if (!first) return;
  const to = { id: currentAgent(space, state).id, name: draft.title };
  for (const message of pending) draft.append({ ...message, to });
  state.checkout = { status: "cloning" };
  await startRun(draft, first, to);
}

/**
 * Tells the conductor's conversation how a worker's run ended, unless a message has come for the worker, which then
 * goes on. The mark is cleared last, and a report is made only of a worker that still counts as working, so a crash
 * neither loses nor doubles one.
 */
export async function reportToConductor(lease: Lease, space: Space): Promise<void> {
  const { id, state } = lease.conversation;
  if (!state.assignment) return;
  const { parentId } = state.assignment;
  await followSwitch(checkoutOf(lease), (since) => recordInConductor(parentId, id, { since })).catch(
    logFailure("Could not read a worker's branch"),
  );
  const run = lastRun(await loadPath(lease.conversation));
  const ended = await changeConversation(parentId, async (conductor) => {
    if ((await lockWorker(conductor, id)).assignment?.pending) return;
    const worker = workerIn(conductor.state, id);
    if (worker?.status === "working") await recordEnd(conductor, worker, run);
    return worker;
  });
  if (ended) await recordSize(lease, parentId, ended).catch(logFailure("Could not measure a worker's changes"));
  await lease.change((draft) => startPending(draft, space));
}

const withNews = (crew: Worker[]) => crew.filter((worker) => worker.report && !isBusy(worker));

/** The reports that are ready, each given out once. */
export function takeReports(crew: Worker[]): string {
  const ready = withNews(crew);
  const text = ready.map(({ report }) => report).join("\n\n");
  for (const worker of ready) worker.report = undefined;
  return text;
}

/** A conductor that ended its turn without waiting is told in a note, and called back once the last worker is done. */
export function briefConductor(lease: Lease, space: Space): Promise<void> {
  return lease.change(async (draft) => {
    const { state } = draft;
    // A run that has started meanwhile gets the reports from `vibe_wait`.
    if (state.run) return;
    const crew = crewOf(state, undefined);
    // A goal calls its agent back by itself, and one that is paused must stay quiet.
    const caller = withNews(crew).findLast(({ quiet, goalId }) => !quiet && !goalId);
    const text = takeReports(crew);
    if (text) appendOrQueue(draft, { type: "note", title: "From the workers", text });
    if (!caller || draft.archived || state.mode !== "vibe" || hasBusyWorkers(state) || activeGoal(state)) return;
    const { id, name } = currentAgent(space, state);
    await startRun(draft, { author: { id: caller.userId, name } }, { id, name }).catch(
      logFailure("Could not call a conductor back"),
    );
  });
}
