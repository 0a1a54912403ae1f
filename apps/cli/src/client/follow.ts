import type { Entry } from "@wheelhouse/core/conversation/entry";
import type { ConversationState } from "@wheelhouse/core/conversation/state";
import type { Api } from "./api.ts";

type Seen = { entries: Entry[]; state: ConversationState };

export type Follower = {
  /** Waits until `check` gives something for what has been seen. */
  until<T>(check: (seen: Seen) => T | undefined): Promise<T>;
};

/** Watches a conversation from now on, through lost connections. */
export async function follow(api: Api, conversationId: string): Promise<Follower> {
  let seen: Seen | undefined;
  let failure: Error | undefined;
  let wake = () => {};

  api.conversation.watch.subscribe(
    { conversationId },
    {
      onData({ data: event }) {
        if (event.type !== "update") return;
        const { entries, state, reset } = event;
        seen = { entries: reset || !seen ? entries : seen.entries.concat(entries), state };
        wake();
      },
      onError(error) {
        failure = error;
        wake();
      },
    },
  );

  const follower: Follower = {
    async until(check) {
      for (;;) {
        const found = seen && check(seen);
        if (found !== undefined) return found;
        if (failure) throw failure;
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    },
  };
  await follower.until(() => true);
  return follower;
}
