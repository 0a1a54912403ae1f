import { type Inputs, type Outputs, useTRPCClient } from "../../api/client.tsx";

/** What every section of a space's settings is given. */
export type SpaceProps = { space: Outputs["space"]["get"] };

export function useUpdate({ id }: SpaceProps["space"]) {
  const client = useTRPCClient();
  return (changes: Omit<Inputs["space"]["update"], "spaceId">) =>
    client.space.update.mutate({ spaceId: id, ...changes });
}
