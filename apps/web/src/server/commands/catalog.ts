import { loadCatalog } from "@wheelhouse/core/catalog/load-catalog";
import { readConversation } from "@wheelhouse/core/conversation/store";
import type { InConversation } from "../access.ts";
import { offeredBuiltins } from "./handlers.ts";

/** The commands that apply for this person in this conversation. */
export async function catalogFor({ conversationId, space }: InConversation) {
  const { state } = await readConversation(conversationId);
  return {
    ...(await loadCatalog(space, state.index, offeredBuiltins())),
    indexed: state.checkout.status !== "cloning",
  };
}
