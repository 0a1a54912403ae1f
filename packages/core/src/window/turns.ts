import type { Entry } from "../conversation/entry.ts";

/** The first entry of each turn on a path, oldest first. */
export function turnStarts(path: readonly Entry[]): Entry[] {
  const starts: Entry[] = [];
  let inTurn = false;
  for (const entry of path) {
    const { body } = entry;
    const prompts = body.type === "note" || body.type === "reply" || (body.type === "message" && body.to !== null);
    if (prompts && !inTurn) starts.push(entry);
    inTurn = body.type !== "end" && (inTurn || prompts);
  }
  return starts;
}
