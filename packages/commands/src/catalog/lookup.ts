import type { Line } from "../line/types.ts";
import { limits } from "../text/saved-text.ts";
import { fold } from "../text/words.ts";
import type { Catalog, Entry } from "./types.ts";

/** Derives something from a catalog once, so that a catalog can stay plain JSON. */
export function perCatalog<T>(derive: (catalog: Catalog) => T): (catalog: Catalog) => T {
  const cache = new WeakMap<Catalog, T>();
  return (catalog) => {
    const value = cache.get(catalog) ?? derive(catalog);
    cache.set(catalog, value);
    return value;
  };
}

const entriesByCall = perCatalog(
  ({ entries }) => new Map(entries.flatMap((entry) => entry.calls.map((call) => [fold(call), entry] as const))),
);

export function entryCalled(catalog: Catalog, name: string): Entry | undefined {
  return entriesByCall(catalog).get(fold(name));
}

/** The entry behind a parsed file, skill, plugin, exec or mcp line. */
export function findEntry(catalog: Catalog, line: Line): Entry | undefined {
  if (!("argText" in line)) return undefined;
  const entry = entryCalled(catalog, line.type === "skill" ? `skill:${line.name}` : line.name);
  return entry?.kind === line.type ? entry : undefined;
}

/** Why a name that is no command may be missing although its file is there. */
export function whyUnread({ unread = [], entries }: Catalog, name: string): string | undefined {
  const wanted = `:${fold(name).replace(/^skill:/, "")}`;
  const file = unread.find((each) => `:${fold(each.name)}`.endsWith(wanted));
  if (file) {
    const { path, line, message } = file.problem;
    return line ? `${message} See ${path}:${line}.` : message;
  }
  const isFull = entries.filter(({ source }) => source === "repository").length + unread.length >= limits.files;
  return isFull ? "Only the first 10,000 command and skill files of a repository are read." : undefined;
}

/** The slim form for the browser. Lines parse, complete and preview on it as they do on the whole. */
export function withoutBodies(catalog: Catalog): Catalog {
  return { ...catalog, entries: catalog.entries.map(({ body: _body, command: _command, ...entry }) => entry) };
}
