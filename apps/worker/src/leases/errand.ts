import { setTimeout as sleep } from "node:timers/promises";
import type { ConversationState } from "@wheelhouse/core/conversation/state";
import { readConversation } from "@wheelhouse/core/conversation/store";
import { wake } from "@wheelhouse/core/conversation/wake";
import { Refusal } from "@wheelhouse/core/refusal";
import { reviveCheckout } from "../checkout/reclaim.ts";
import { settleJournal } from "../history/journal.ts";
import { checkoutOf } from "../runs/files-before.ts";
import { reopenCheckout } from "../runs/prepare.ts";
import { busy, markFree, type Work } from "./busy.ts";
import { Lease } from "./lease.ts";

/** Long enough for another errand, or for a run that has just ended to clean up. */
const patienceMs = 5000;

export class CheckoutBusy extends Refusal {
  constructor() {
    super("An agent is working in this checkout. Wait for it to finish, or stop it.", "CONFLICT");
  }
}

type Errand<T> = (lease: Lease) => Promise<T>;

/** Runs the errand only if the conversation is free now, on the checkout as it is. */
export async function attemptErrand<T>(conversationId: string, errand: Errand<T>): Promise<[T] | undefined> {
  if (busy.has(conversationId)) return;
  const work: Work = { wokenAgain: false };
  busy.set(conversationId, work);
  try {
    work.lease = await Lease.claim(conversationId, "errand");
    if (!work.lease) return;
    await settleJournal(conversationId);
    return [await errand(work.lease)];
  } finally {
    const { lease } = work;
    // A lease that cannot be released is taken over by whoever needs it next.
    await lease?.release().catch(() => {});
    markFree(conversationId);
    if (lease && work.wokenAgain) await wake(lease.conversation);
  }
}

function assertMade({ checkout }: ConversationState): void {
  if (checkout.status === "failed") throw new Refusal(checkout.reason, "PRECONDITION_FAILED");
}

async function whenFree<T>(conversationId: string, errand: Errand<T>): Promise<T> {
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(20)) {
    const { state } = await readConversation(conversationId);
    assertMade(state);
    if (state.run) break;
    const done = await attemptErrand(conversationId, errand);
    if (done) return done[0];
  }
  throw new CheckoutBusy();
}

/**
 * Writes a checkout from outside a run, as its only writer. One that was reclaimed comes back first, and is set up
 * again. A message that arrives meanwhile is answered afterwards.
 */
export const runErrand = <T>(conversationId: string, errand: Errand<T>): Promise<T> =>
  whenFree(conversationId, async (lease) => {
    await reopenCheckout(lease);
    assertMade(lease.conversation.state);
    return errand(lease);
  });

/** For an errand that runs none of the repository's programs, and so need not wait for the set-up command. */
export const runGitErrand = <T>(conversationId: string, errand: Errand<T>): Promise<T> =>
  whenFree(conversationId, async (lease) => {
    await reviveCheckout(checkoutOf(lease));
    return errand(lease);
  });
