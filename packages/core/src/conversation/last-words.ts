import type { Entry } from "./entry.ts";

const wordsOf = ({ body }: Entry): string =>
  body.type === "reply" ? body.parts.map((part) => (part.type === "text" ? part.text : "")).join("") : "";

/** The text of the last reply that has any. */
export function lastWords(entries: readonly Entry[]): string {
  const last = entries.findLast((entry) => wordsOf(entry).trim());
  return last ? wordsOf(last) : "";
}
