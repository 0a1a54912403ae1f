import type { BuiltinArgs, BuiltinName } from "../builtins/registry.ts";

export type BuiltinLine<N extends BuiltinName = BuiltinName> = {
  [Name in N]: { type: "builtin"; name: Name; args: BuiltinArgs<Name> };
}[N];

export type EntryLine = { type: "file" | "skill" | "plugin" | "exec" | "mcp"; name: string; argText: string };

export type ErrorLine = {
  type: "error";
  code: "unknown-command" | "bad-argument" | "alias-cycle";
  message: string;
  /** Up to three near names, without the slash. */
  suggestions?: string[];
};

export type Line = { type: "message"; text: string } | BuiltinLine | EntryLine | ErrorLine;
