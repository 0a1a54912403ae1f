import { clip, dotted, fold, splitFirstWord } from "../text/words.ts";
import { BadArgument, defineCommand, firstWord } from "./define.ts";

const item = "an item's number or a piece of its text";

const subcommands = [
  { value: "append", role: "member", description: "Add an item", needs: "the item's text" },
  { value: "start", role: "member", description: "Mark an item as in progress", needs: item },
  { value: "done", role: "member", description: "Mark an item as done", needs: item },
  { value: "drop", role: "member", description: "Remove an item", needs: item },
  { value: "edit", role: "member", description: "Edit the list" },
  { value: "copy", role: "viewer", description: "Copy the list as a markdown checklist" },
  { value: "export", role: "viewer", description: "Download the list as a markdown checklist" },
  { value: "import", role: "member", description: "Read a markdown checklist" },
] as const;

type TodoAction = "open" | (typeof subcommands)[number]["value"];

function parseTodo(argText: string): { action: TodoAction; text: string } {
  if (!argText) return { action: "open", text: "" };
  const [word, text] = splitFirstWord(argText);
  const name = fold(word) === "rm" ? "drop" : fold(word);
  const subcommand = subcommands.find(({ value }) => value === name);
  if (!subcommand) {
    const names = subcommands.map(({ value }) => value).join(", ");
    throw new BadArgument(`"${clip(word)}" is not a subcommand of /todo. Use one of: ${names}.`);
  }
  const action = subcommand.value;
  if ("needs" in subcommand) {
    if (!text) throw new BadArgument(`/todo ${action} needs ${subcommand.needs}.`);
  } else if (text && action !== "import") {
    // A checklist may be pasted after `import`; the others would drop their text unread.
    throw new BadArgument(`/todo ${action} takes no text. Send it on its own.`);
  }
  return { action, text };
}

export const todo = defineCommand({
  name: "todo",
  runs: "local",
  role: "viewer",
  usage: "[append|start|done|drop|edit|copy|export|import] [item]",
  summary: "Open or change the shared todo list",
  parse: parseTodo,
  roleFor: ({ action }) => subcommands.find(({ value }) => value === action)?.role ?? "viewer",
  describe: ({ action, text }) => (action === "open" ? "opens the list" : dotted(action, clip(text))),
  complete: firstWord(() => subcommands),
});
