import type { EntryBody } from "../conversation/entry.ts";
import { fold } from "./fold.ts";

/** Who speaks in an entry, and their words: neither reasoning nor tool calls. */
export function saidIn(body: EntryBody): { speaker: string; text: string } | null {
  if (body.type === "message") return { speaker: body.author.name, text: body.text };
  if (body.type !== "reply") return null;
  const text = body.parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");
  return { speaker: body.agent.name, text };
}

export const searchTextOf = (body: EntryBody): string => fold(saidIn(body)?.text ?? "");
