import { loadOwnCatalog } from "@wheelhouse/core/catalog/load-catalog";
import { readConversation } from "@wheelhouse/core/conversation/store";
import type { InConversation } from "../access.ts";

/** The commands that apply for this person in this conversation. */
export async function catalogFor({ conversationId, space, person }: InConversation) {
  const { state } = await readConversation(conversationId);
  return {
    ...(await loadOwnCatalog(space, state.index, person.id)),
    checkout: state.checkout,
  };
}
