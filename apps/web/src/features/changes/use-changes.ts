import { useQuery } from "@tanstack/react-query";
import type { Entry, Snapshot } from "@wheelhouse/core/conversation/entry";
import { useEffect, useRef } from "react";
import { type Outputs, useTRPC } from "../api/client.tsx";
import { useLive, useLiveStore } from "../conversation/live.tsx";
import type { Live } from "../conversation/live-store.ts";

export type Changes = Outputs["checkout"]["changes"];

const readingTools = ["read", "grep", "glob", "todo"];
const restMs = 400;

/** A run that ends may have cut a tool off, and whatever writes from outside a run leaves a note. */
const mayHaveWritten = ({ body }: Entry) =>
  body.type === "result" ? !readingTools.includes(body.tool) : ["end", "note", "receipt"].includes(body.type);

/** Changes whenever the files may have. */
function lastWrite({ entries, generation, state }: Live): string {
  const merges = state?.workers?.map(({ since }) => since?.tree);
  return `${generation} ${state?.checkout.status} ${entries.findLast(mayHaveWritten)?.seq} ${merges}`;
}

/** The changes of the nearest `<LiveConversation>`. A burst of writes costs one request at a time, with a rest between. */
export function useChanges(since: Snapshot | undefined) {
  const { conversationId } = useLiveStore();
  const hasFiles = useLive(({ state }) => ["ready", "setting-up"].includes(state?.checkout.status ?? ""));
  const written = useLive(lastWrite);
  const query = useQuery({
    ...useTRPC().checkout.changes.queryOptions({ conversationId, since }),
    enabled: hasFiles,
    staleTime: 0,
  });

  const { isFetching, dataUpdatedAt, refetch } = query;
  const fetchedAfter = useRef<string>(undefined);
  useEffect(() => {
    if (!hasFiles) return;
    fetchedAfter.current ??= written;
    if (isFetching || fetchedAfter.current === written) return;
    const timer = setTimeout(
      () => {
        fetchedAfter.current = written;
        void refetch();
      },
      dataUpdatedAt + restMs - Date.now(),
    );
    return () => clearTimeout(timer);
  }, [hasFiles, written, isFetching, dataUpdatedAt, refetch]);
  return query;
}
