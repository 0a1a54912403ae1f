import { useEffect } from "react";
import { useTRPCClient } from "../api/client.tsx";
import { useLiveStore } from "../conversation/live.tsx";
import type { Live } from "../conversation/live-store.ts";

const gatherMs = 500;

const newestOf = ({ entries, state }: Live) => `${entries.at(-1)?.seq} ${state?.queued.length}`;

/** Tells the server that the person has seen the conversation, whenever there is more of it on a visible page. */
export function Reading(): null {
  const client = useTRPCClient();
  const store = useLiveStore();
  useEffect(() => {
    let seen: string | undefined;
    let told: string | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;

    function tell() {
      clearTimeout(timer);
      timer = undefined;
      if (told === seen) return;
      told = seen;
      // A mark that stays is no reason to interrupt anyone.
      client.inbox.seen.mutate({ conversationId: store.conversationId }).catch(() => {});
    }
    function look() {
      if (document.hidden) return tell();
      const live = store.getState();
      seen = newestOf(live);
      // A run's steps are told together, when it ends or the person leaves.
      if (seen !== told && !live.state?.run) timer ??= setTimeout(tell, gatherMs);
    }

    look();
    tell();
    const unsubscribe = store.subscribe(look);
    document.addEventListener("visibilitychange", look);
    return () => {
      unsubscribe();
      document.removeEventListener("visibilitychange", look);
      tell();
    };
  }, [client, store]);
  return null;
}
