import { useHasRole } from "../api/me.ts";
import { useDetails } from "../conversation/details.ts";
import { useLive } from "../conversation/live.tsx";

/** Whether this person can change what agents are sent here. */
export function useMayChange(): boolean {
  const { archived } = useDetails();
  const isWorker = useLive(({ state }) => state?.assignment !== undefined);
  return useHasRole("member") && !archived && !isWorker;
}
