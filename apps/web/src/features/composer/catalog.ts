import { useQuery } from "@tanstack/react-query";
import type { Catalog } from "@wheelhouse/commands";
import { useTRPC } from "../api/client.tsx";
import { useDetails, useRefetchOn } from "../conversation/details.ts";
import { useLive } from "../conversation/live.tsx";

const notLoaded: { catalog: Catalog; models: string[] } = { catalog: { entries: [] }, models: [] };

/** The commands that apply here. Until `settled`, a name that is not among them may still be one. */
export function useCatalog() {
  const options = useTRPC().command.catalog.queryOptions({ conversationId: useDetails().id });
  const { data, isFetching } = useQuery({ ...options, refetchOnMount: "always" });
  const cloning = useLive(({ state }) => state?.checkout.status === "cloning");
  useRefetchOn(
    useLive(({ state }) => state?.index ?? ""),
    options.queryKey,
  );
  return { ...(data ?? notLoaded), settled: data !== undefined && !isFetching && !cloning };
}

export type Commands = ReturnType<typeof useCatalog>;
