import { messageOf } from "@wheelhouse/core/refusal";
import type { Space } from "@wheelhouse/core/spaces/space";
import type { Worker } from "@wheelhouse/core/vibe/worker";
import { indexCheckout } from "../catalog/index-checkout.ts";
import { checkoutPaths } from "../checkout/paths.ts";
import { mergeWorker } from "../checkout/worker-clone.ts";
import type { Lease } from "../leases/lease.ts";
import { checkoutOf, recordFilesBefore } from "../runs/files-before.ts";

type Merged = Pick<Worker, "status" | "since"> & { text: string };

const listedFiles = 50;
const list = (files: string[]) => files.slice(0, listedFiles).join(", ") + (files.length > listedFiles ? ", …" : "");

async function merge(lease: Lease, { id, since, callId }: Worker): Promise<Merged> {
  if (!since) return { status: "failed", text: "It has no clone to merge." };
  const result = await mergeWorker(checkoutOf(lease), id, since);
  if (result.status === "merged") {
    const text = result.files.length > 0 ? `Merged: ${list(result.files)}.` : "It changed no file.";
    return { status: "merged", since: result.upTo, text };
  }
  const remedy = callId ? "Make its change yourself, or delegate it again." : "Have it resolve that with vibe_send.";
  return {
    status: "conflict",
    since,
    text: `Not merged: a conflict in ${list(result.files)}. ${remedy}\n${result.detail}`,
  };
}

/** Merges one finished worker's files into the conductor's checkout, whose lease this is. */
export async function mergeFinishedWorker(lease: Lease, space: Space): Promise<void> {
  const finished = lease.conversation.state.workers?.find(({ status }) => status === "finished");
  if (!finished) return;
  await recordFilesBefore(lease);
  const { text, ...outcome } = await merge(lease, finished).catch(
    (error): Merged => ({ status: "failed", since: finished.since, text: `Not merged: ${messageOf(error)}` }),
  );
  const index = await indexCheckout(space.id, checkoutPaths(space.id, lease.conversation.id).dir);
  await lease.change(({ state }) => {
    state.index = index;
    const worker = state.workers?.find(({ id }) => id === finished.id);
    if (worker?.status === "finished") Object.assign(worker, outcome, { report: `${worker.report}\n${text}` });
    else if (worker) worker.since = outcome.since;
  });
}
