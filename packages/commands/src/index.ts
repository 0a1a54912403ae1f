import type { CommandClass } from "./builtins/define.ts";
import { findBuiltin } from "./builtins/registry.ts";
import type { Catalog, Entry, EntrySource, Problem, Sources } from "./catalog/types.ts";
import type { EntryLine, ErrorLine, Line } from "./line/types.ts";
import type { Role } from "./roles.ts";
import { splitFirstWord } from "./text/words.ts";

export type { CommandClass } from "./builtins/define.ts";
export { type Builtin, type BuiltinArgs, type BuiltinName, builtins } from "./builtins/registry.ts";
export type { TodoAction } from "./builtins/todo.ts";
export { type ShakeTarget, shakeTargets } from "./builtins/window.ts";
export type * from "./catalog/types.ts";
export type * from "./line/types.ts";
export { hasRole, type Role, roles } from "./roles.ts";

// The signatures below are final; their bodies are being filled in.
export type Keyword = "ultrathink" | "orchestrate";
/** Accepting it replaces the range from `start` to `end` of the line with `text`. */
export type Completion = {
  label: string;
  hint: string;
  description: string;
  source: EntrySource | "builtin" | "argument";
  start: number;
  end: number;
  text: string;
};
export type CompletionOptions = { role: Role; agents?: readonly string[]; models?: readonly string[] };
export type Preview =
  | { type: "message" }
  | {
      type: "command";
      name: string;
      runs: CommandClass;
      role: Role;
      summary: string;
      detail: string;
      aliasChain: string[];
    }
  | (ErrorLine & { aliasChain: string[] });
export const commandFolders: readonly string[] = [
  ".agents/commands",
  ".agent/commands",
  ".claude/commands",
  ".codex/commands",
  ".opencode/commands",
  ".codex/prompts",
  ".opencode/command",
];
export const skillFolders: readonly string[] = [
  ".agents/skills",
  ".agent/skills",
  ".claude/skills",
  ".codex/skills",
  ".opencode/skills",
];
export const limits = { fileBytes: 1024 * 1024, files: 10_000 };
export const isCatalogPath = (path: string): boolean => path.endsWith(".md");
export const readCatalog = (_sources: Sources): { catalog: Catalog; problems: Problem[] } => ({
  catalog: { entries: [] },
  problems: [],
});
export const withoutBodies = (catalog: Catalog): Catalog => catalog;
export function parseLine(text: string, _catalog: Catalog): Line {
  const [word, rest] = splitFirstWord(text.trim());
  const builtin = word.startsWith("/") ? findBuiltin(word.slice(1)) : undefined;
  return builtin
    ? ({ type: "builtin", name: builtin.name, args: builtin.parse(rest) } as Line)
    : { type: "message", text };
}
export const leastRole = (_line: Line): Role => "member";
export const findEntry = (_catalog: Catalog, _line: Line): Entry | undefined => undefined;
/** Throws for exec and mcp lines, and for a catalog without bodies. */
export const expandLine = (line: EntryLine, _catalog: Catalog): string => line.argText;
export const expandTemplate = (body: string, _argText: string, _options?: { argumentHint?: string }): string => body;
/** The words of an argument text, for an exec entry's "$@" and an MCP prompt's arguments. */
export const splitArguments = (argText: string): string[] => argText.split(/\s+/).filter(Boolean);
export const findKeywords = (_text: string): Keyword[] => [];
export const findMentions = (_text: string): string[] => [];
export const completeLine = (
  _text: string,
  _caret: number,
  _catalog: Catalog,
  _options: CompletionOptions,
): Completion[] => [];
export const describeLine = (_text: string, _catalog: Catalog): Preview => ({ type: "message" });
/** `yaml` is the part to store. */
export const readQuickCommands = (yaml: string): { yaml: string; entries: Entry[]; problems: Problem[] } => ({
  yaml,
  entries: [],
  problems: [],
});
export const skillIndex = (_catalog: Catalog, _maxChars: number): string => "";
export const checkUp = (_catalog: Catalog, _problems: readonly Problem[]): string => "";
export const helpText = (_catalog: Catalog, _role: Role, _command?: string): string => "";
export const commandReference = (): string => "";
