import type { CommandClass } from "../builtins/define.ts";
import type { Catalog } from "../catalog/types.ts";
import type { Role } from "../roles.ts";
import { clip, dotted } from "../text/words.ts";
import { classOf } from "./listing.ts";
import { leastRole, traceLine } from "./parse-line.ts";
import type { ErrorLine } from "./types.ts";

/** `aliasChain` holds the aliases that lead to the command, without slashes, the typed one first. */
export type Preview =
  | { type: "message" }
  | {
      type: "command";
      name: string;
      runs: CommandClass;
      role: Role;
      summary: string;
      /** The parsed arguments in words: "10 runs · fix the tests". */
      detail: string;
      aliasChain: string[];
    }
  | (ErrorLine & { aliasChain: string[] });

/** What a line will do, for the composer to show while it is typed. */
export function describeLine(text: string, catalog: Catalog): Preview {
  const { line, found } = traceLine(text, catalog);
  const aliasChain = found?.aliases ?? [];
  if (line.type === "error") return { ...line, aliasChain };
  const shared = { type: "command", role: leastRole(line), aliasChain } as const;
  if (line.type === "builtin" && found?.type === "builtin") {
    const { name, runs, runsFor, summary, describe } = found.builtin;
    return { ...shared, name, runs: runsFor?.(line.args) ?? runs, summary, detail: describe?.(line.args) ?? "" };
  }
  if (found?.type !== "entry") return { type: "message" };
  const { entry, argText } = found;
  const detail = dotted(entry.kind === "exec" && (entry.host ? "host" : "sandbox"), clip(argText));
  return { ...shared, name: entry.name, runs: classOf(entry), summary: entry.description, detail };
}
