import { logFailure } from "@wheelhouse/core/log";
import { messageOf } from "@wheelhouse/core/refusal";
import type { Space } from "@wheelhouse/core/spaces/space";
import { variablesOf } from "@wheelhouse/core/spaces/variables";
import { deliver } from "@wheelhouse/core/vibe/message";
import { addToReport, type Worker, workerIn } from "@wheelhouse/core/vibe/worker";
import { indexCheckout } from "../catalog/index-checkout.ts";
import { pathsOf } from "../checkout/paths.ts";
import { mergeWorker } from "../checkout/worker-clone.ts";
import type { Lease } from "../leases/lease.ts";
import { checkoutOf, recordFilesBefore } from "../runs/files-before.ts";
import { redact } from "../tools/redact.ts";
import { withdrawClaim } from "./goal.ts";
import { clipReport } from "./reports.ts";

type Merged = Pick<Worker, "status" | "since" | "before"> & { text: string };

const listedFiles = 50;
const list = (files: string[]) => files.slice(0, listedFiles).join(", ") + (files.length > listedFiles ? ", …" : "");

async function merge(lease: Lease, space: Space, { id, since, callId }: Worker): Promise<Merged> {
  if (!since) return { status: "failed", text: "It has no copy to merge." };
  const secrets = Object.values(variablesOf(space));
  const result = await mergeWorker(checkoutOf(lease), id, since);
  if (result.status === "merged") {
    const text = result.files.length > 0 ? `Merged: ${list(result.files)}.` : "It changed no file.";
    return { status: "merged", before: since, since: result.upTo, text: redact(text, secrets) };
  }
  const remedy = callId ? "Make its change yourself, or delegate it again." : "Have it resolve that with vibe_send.";
  // Git repeats a line, cut short, after each @@, and part of a secret would not be recognised.
  const detail = result.detail.replace(/^(@@+ [^@\n]* @@+).*/gm, "$1");
  const text = `Not merged: a conflict in ${list(result.files)}. ${remedy}\n${detail}`;
  return { status: "conflict", text: clipReport(redact(text, secrets)) };
}

/** From this commit on, a stop leaves the worker alone and a message waits for the merge. */
function beginMerge(lease: Lease): Promise<Worker | undefined> {
  return lease.change(({ state }) => {
    const worker = state.workers?.find(({ status }) => status === "finished");
    if (!worker) return;
    if (state.mode !== "plan") return Object.assign(worker, { merging: worker.merging ?? [] });
    // A crash cut its merge off, and plan mode came on meanwhile.
    Object.assign(worker, { status: "stopped", merging: undefined, report: undefined });
  });
}

/** Merges one finished worker's files into the conductor's checkout, whose lease this is. It is safe to repeat. */
export async function mergeFinishedWorker(lease: Lease, space: Space): Promise<void> {
  const finished = await beginMerge(lease);
  if (!finished) return;
  await recordFilesBefore(lease);
  const { text, ...outcome } = await merge(lease, space, finished).catch(
    (error): Merged => ({ status: "failed", text: `Not merged: ${messageOf(error)}` }),
  );
  const index = await indexCheckout(space.id, pathsOf(checkoutOf(lease)).dir).catch(logFailure("Could not index"));
  await lease.change(async (draft) => {
    if (index) draft.state.index = index;
    const worker = workerIn(draft.state, finished.id);
    if (!worker) return;
    const { merging = [] } = worker;
    Object.assign(worker, outcome, { merging: undefined });
    addToReport(worker, text);
    if (worker.status !== "merged") withdrawClaim(draft, worker);
    for (const message of merging) await deliver(draft, worker, message);
  });
}
