import { clear, dump, exportPath, newConversation, quit, retry, stop, tree, undo } from "./conversation.ts";
import type { Command } from "./define.ts";
import { commands, config, help, model, status, tools, usage } from "./status.ts";
import { goal, loop, plan, vibe } from "./steering.ts";
import { todo } from "./todo.ts";
import { btw, compact, context, handoff, shake } from "./window.ts";

const declared = [
  ...[plan, goal, loop, vibe],
  ...[compact, shake, context, btw, handoff],
  ...[todo, tree, exportPath, dump, newConversation, clear, retry, undo, stop, quit],
  ...[help, model, config, tools, status, usage, commands],
];

type Declared = (typeof declared)[number];
export type BuiltinName = Declared["name"];
export type BuiltinArgs<N extends BuiltinName> = ReturnType<Extract<Declared, { name: N }>["parse"]>;
export type Builtin = Command<BuiltinName>;

/** In the order in which autocomplete and `/help` list them. */
export const builtins: readonly Builtin[] = declared;

/** Looks up a folded name or alias. */
export function findBuiltin(name: string): Builtin | undefined {
  return builtins.find((builtin) => builtin.name === name || builtin.aliases?.includes(name));
}
