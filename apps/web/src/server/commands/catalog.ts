import { readCatalog } from "@wheelhouse/commands";
import { loadRepositoryIndex } from "@wheelhouse/core/catalog/repository-index";
import { readConversation } from "@wheelhouse/core/conversation/store";
import { LRUCache } from "lru-cache";
import type { InConversation } from "../access.ts";
import { offeredBuiltins } from "./handlers.ts";

const catalogs = new LRUCache<string, ReturnType<typeof readCatalog>>({ max: 50 });

/** The commands that apply for this person in this conversation. */
export async function catalogFor({ conversationId, space }: InConversation) {
  const { state } = await readConversation(conversationId);
  const key = `${space.id} ${state.index}`;
  let read = catalogs.get(key);
  if (!read) {
    const index = state.index ? await loadRepositoryIndex(space.id, state.index) : undefined;
    read = readCatalog({ files: index?.files, problems: index?.problems, offered: offeredBuiltins() });
    catalogs.set(key, read);
  }
  return { ...read, indexed: state.checkout.status !== "cloning" };
}
