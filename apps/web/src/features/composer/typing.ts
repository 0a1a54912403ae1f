import { useRef } from "react";
import { useConnected, useTRPCClient } from "../api/client.tsx";
import { useHasRole } from "../api/me.ts";
import { useDetails } from "../conversation/details.ts";

const repeatMs = 2500;

/** Returns the way to tell the others whether this person is typing. Call it at every key. */
export function useTypingSignal() {
  const client = useTRPCClient();
  const { id: conversationId } = useDetails();
  const connected = useConnected();
  const maySend = useHasRole("member");
  const toldAt = useRef(0);
  return (typing: boolean) => {
    const isNews = typing ? Date.now() - toldAt.current > repeatMs : toldAt.current > 0;
    if (!isNews || !connected || !maySend) return;
    toldAt.current = typing ? Date.now() : 0;
    // A signal that is lost fades by itself.
    client.conversation.typing.mutate({ conversationId, typing }).catch(() => {});
  };
}
