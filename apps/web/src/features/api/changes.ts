import { type QueryFilters, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import type { Notice } from "../../server/live/changes.ts";
import { useTRPC, useTRPCClient } from "./client.tsx";

/** The queries whose answers a change may have outdated. */
function outdatedBy(notice: Notice, trpc: ReturnType<typeof useTRPC>): QueryFilters[] {
  const openConversation = [trpc.conversation.get.pathFilter(), trpc.command.catalog.pathFilter()];
  const inbox = trpc.inbox.pathFilter();
  switch (notice.topic) {
    case "all":
      return [{}];
    case "people":
      return [trpc.account.pathFilter(), trpc.people.pathFilter(), trpc.invitation.pathFilter(), ...openConversation];
    case "models":
      return [trpc.model.pathFilter(), ...openConversation];
    case "space":
      return [trpc.space.pathFilter(), inbox, ...openConversation];
    case "conversations":
      return [
        trpc.conversation.list.queryFilter({ spaceId: notice.spaceId }),
        trpc.conversation.get.pathFilter(),
        inbox,
      ];
    case "inbox":
      return [inbox];
  }
}

/** Keeps every query current. A subscription opens with `all`, so reconnecting catches up on what was missed. */
export function useChanges(): void {
  const trpc = useTRPC();
  const client = useTRPCClient();
  const queries = useQueryClient();
  useEffect(() => {
    let isFirst = true;
    const subscription = client.changes.subscribe(undefined, {
      onData(notice) {
        // The page has only just asked for all that it shows.
        if (!isFirst) for (const filter of outdatedBy(notice, trpc)) void queries.invalidateQueries(filter);
        isFirst = false;
      },
      onError: () => queries.invalidateQueries(trpc.account.me.pathFilter()),
    });
    return () => subscription.unsubscribe();
  }, [trpc, client, queries]);
}
