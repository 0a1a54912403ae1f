import { type BuiltinName, readCatalog, skillIndex } from "@wheelhouse/commands";
import { LRUCache } from "lru-cache";
import type { Briefing } from "../conversation/entry.ts";
import type { Space } from "../spaces/space.ts";
import { loadRepositoryIndex } from "./repository-index.ts";

const skillIndexChars = 8000;

async function read(space: Space, index: string | undefined, offered: readonly BuiltinName[] | undefined) {
  const repository = index ? await loadRepositoryIndex(space.id, index) : undefined;
  const { catalog, problems } = readCatalog({ files: repository?.files, problems: repository?.problems, offered });
  const skills = skillIndex(catalog, skillIndexChars);
  const briefing: Briefing = { type: "briefing", files: repository?.contextFiles ?? [], skills };
  return { catalog, problems, briefing };
}

const catalogs = new LRUCache<string, Awaited<ReturnType<typeof read>>>({ max: 50 });

/** The commands of a space whose checkout has this index, and what they and the context files tell agents. */
export async function loadCatalog(space: Space, index: string | undefined, offered?: readonly BuiltinName[]) {
  const key = `${space.id} ${index} ${offered?.length}`;
  const loaded = catalogs.get(key) ?? (await read(space, index, offered));
  catalogs.set(key, loaded);
  return loaded;
}
