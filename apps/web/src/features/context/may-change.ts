import { useHasRole } from "../api/me.ts";
import { useDetails } from "../conversation/details.ts";

/** Whether this person can change what agents are sent here. */
export function useMayChange(): boolean {
  const { archived } = useDetails();
  return useHasRole("member") && !archived;
}
