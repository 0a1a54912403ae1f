import { setTimeout as sleep } from "node:timers/promises";
import { readConversation } from "@wheelhouse/core/conversation/store";
import { wake } from "@wheelhouse/core/conversation/wake";
import { Refusal } from "@wheelhouse/core/refusal";
import { busy, type Work } from "./busy.ts";
import { Lease } from "./lease.ts";

/** Long enough for another errand, or for a run that has just ended to clean up. */
const patienceMs = 5000;

export class CheckoutBusy extends Refusal {
  constructor() {
    super("An agent is working in this checkout. Wait for it to finish, or stop it.", "CONFLICT");
  }
}

async function attempt<T>(conversationId: string, errand: (lease: Lease) => Promise<T>): Promise<[T] | undefined> {
  const work: Work = { wokenAgain: false };
  busy.set(conversationId, work);
  try {
    work.lease = await Lease.claim(conversationId, "errand");
    return work.lease ? [await errand(work.lease)] : undefined;
  } finally {
    const { lease } = work;
    const release = lease?.change((draft) => {
      draft.leaseHolder = null;
    });
    // A lease that cannot be released is taken over by whoever needs it next.
    await release?.catch(() => {});
    busy.delete(conversationId);
    if (lease && work.wokenAgain) await wake(lease.conversation);
  }
}

/** Writes a checkout from outside a run, as its only writer. A message that arrives meanwhile is answered afterwards. */
export async function runErrand<T>(conversationId: string, errand: (lease: Lease) => Promise<T>): Promise<T> {
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(20)) {
    const { run, checkout } = (await readConversation(conversationId)).state;
    if (checkout.status === "failed") throw new Refusal(checkout.reason, "PRECONDITION_FAILED");
    if (run) break;
    const done = busy.has(conversationId) ? undefined : await attempt(conversationId, errand);
    if (done) return done[0];
  }
  throw new CheckoutBusy();
}
