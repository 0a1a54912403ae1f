import { createContext, type ReactNode, use, useEffect, useMemo } from "react";
import { useStore } from "zustand";
import { useTRPCClient } from "../api/client.tsx";
import { createLiveStore, type Live, type LiveStore } from "./live-store.ts";

const LiveContext = createContext<LiveStore | null>(null);

/** Watches a conversation for all that is inside. Nest another to show a second conversation's transcript. */
export function LiveConversation({ conversationId, children }: { conversationId: string; children: ReactNode }) {
  const client = useTRPCClient();
  const store = useMemo(() => createLiveStore(client, conversationId), [client, conversationId]);
  useEffect(() => store.watch(), [store]);
  return (
    <LiveContext key={conversationId} value={store}>
      {children}
    </LiveContext>
  );
}

export function useLiveStore(): LiveStore {
  const store = use(LiveContext);
  if (!store) throw new Error("This component belongs inside <LiveConversation>.");
  return store;
}

/** Renders again only when the selected value changes. */
export const useLive = <Value,>(select: (live: Live) => Value): Value => useStore(useLiveStore(), select);
