import { type Inputs, useTRPCClient } from "../api/client.tsx";

/** Gives the way to download a conversation's changes, or a worker's. */
export function usePatch(of: Inputs["checkout"]["patch"]): () => Promise<void> {
  const client = useTRPCClient();
  return async () => {
    const { url } = await client.checkout.patch.mutate(of);
    Object.assign(document.createElement("a"), { href: url, download: "" }).click();
  };
}
