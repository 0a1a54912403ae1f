import type { ToolCall } from "@wheelhouse/core/models/types";
import { FilePlus, FileText, FolderSearch, type LucideIcon, Pencil, Search, Terminal, Wrench } from "lucide-react";

/** `fields` name the inputs that say what the call is about. */
const tools = new Map<string, { icon: LucideIcon; verb: string; fields: string[] }>([
  ["read", { icon: FileText, verb: "Read", fields: ["path"] }],
  ["grep", { icon: Search, verb: "Search", fields: ["pattern", "path"] }],
  ["glob", { icon: FolderSearch, verb: "Find", fields: ["pattern"] }],
  ["write", { icon: FilePlus, verb: "Write", fields: ["path"] }],
  ["edit", { icon: Pencil, verb: "Edit", fields: ["path"] }],
  ["bash", { icon: Terminal, verb: "Run", fields: ["command"] }],
]);

/** A model may call any tool with any input, so whatever is not recognised is shown as JSON. */
export function summarise({ tool, input }: ToolCall) {
  const { icon, verb, fields } = tools.get(tool) ?? { icon: Wrench, verb: tool, fields: [] };
  const given = new Map(Object.entries(input ?? {}));
  const named = fields.map((field) => given.get(field)).filter((value) => typeof value === "string");
  return { Icon: icon, verb, subject: named.join(" in ") || (given.size > 0 ? JSON.stringify(input) : "") };
}
