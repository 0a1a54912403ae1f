import type { Message } from "../conversation/entry.ts";

/** `passedOn` marks what a model wrote and a person posted: an answer to /btw, or a handoff. */
export type PostedMessage = Message & { passedOn?: true };

/** The first paragraph is not the model's: it is the question as typed, or whom a handoff is for. */
export function splitPassedOn(text: string) {
  const end = text.indexOf("\n\n") + 1;
  return { opening: text.slice(0, end), markdown: text.slice(end) };
}
