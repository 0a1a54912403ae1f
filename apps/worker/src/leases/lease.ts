import { dueAt } from "@wheelhouse/core/conversation/due";
import {
  type Conversation,
  type ConversationRow,
  changeConversation,
  conversationColumns,
  type Draft,
  toConversation,
} from "@wheelhouse/core/conversation/store";
import { sql } from "@wheelhouse/db";
import { processId } from "./heartbeat.ts";

/** True of a conversation `c` that no other living process holds. `$1` is this process. */
export const isClaimable = `(c."leaseHolder" IS NULL OR c."leaseHolder" = $1 OR NOT EXISTS (
  SELECT FROM "WorkerProcess" w WHERE w.id = c."leaseHolder" AND w."aliveTo" > now()))`;

/** `serve` is for a conversation that has work due, and `errand` for one that has none. */
type Purpose = "serve" | "errand";

/** The right to run a conversation and write its checkout. Every write checks the fence, so a stale holder fails. */
export class Lease {
  /** As of the last change. */
  conversation: Conversation;
  private readonly loss = new AbortController();
  /** Aborts when the lease is lost or given up; a release leaves it alone. */
  readonly signal = this.loss.signal;

  private readonly purpose: Purpose;

  private constructor(conversation: Conversation, purpose: Purpose) {
    this.conversation = conversation;
    this.purpose = purpose;
  }

  /** Null unless the conversation is free. The caller makes sure that this process does not hold it already. */
  static async claim(conversationId: string, purpose: Purpose): Promise<Lease | null> {
    // It locks first, to see the change that sent the wake-up.
    // It need not wait for the disk: a claim that is lost in a crash fails its first change.
    const [row] = await sql<ConversationRow>(
      `WITH c AS MATERIALIZED (SELECT "dueAt", "leaseHolder" FROM "Conversation" WHERE id = $2 FOR NO KEY UPDATE)
       UPDATE "Conversation" SET "leaseHolder" = $1, fence = fence + 1
       WHERE id = $2 AND set_config('synchronous_commit', 'off', true) = 'off'
         AND (SELECT coalesce(c."dueAt" <= $3, false) = $4 AND ${isClaimable} FROM c)
       RETURNING ${conversationColumns}`,
      [processId, conversationId, new Date(), purpose === "serve"],
    );
    return row ? new Lease(toConversation(row), purpose) : null;
  }

  get held(): boolean {
    return this.conversation.leaseHolder === processId && !this.signal.aborted;
  }

  /** Cuts off what runs under the lease. Whoever claims it next goes on as after a crash. */
  abandon(): void {
    this.loss.abort();
  }

  /** In serving, a change that leaves nothing due also releases the lease, so no message slips in between the two. */
  async change<T>(change: (draft: Draft) => T | Promise<T>): Promise<T> {
    const { id, fence } = this.conversation;
    const [result, changed] = await changeConversation(id, async (draft) => {
      if (draft.fence !== fence || draft.leaseHolder !== processId) this.abandon();
      this.signal.throwIfAborted();
      const result = await change(draft);
      if (this.purpose === "serve" && (dueAt(draft.state) ?? Infinity) > Date.now()) draft.leaseHolder = null;
      return [result, draft] as const;
    });
    this.conversation = changed;
    return result;
  }
}
