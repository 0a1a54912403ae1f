import type { Briefing, Entry, EntryBody } from "../conversation/entry.ts";
import type { Breaks } from "./types.ts";

/** Whether an entry changes what came before it, so that the next request cannot extend the last. */
export const isBreak = (body: EntryBody): boolean => body.type === "images-refused";

export function readBreaks(path: readonly Entry[]): Breaks {
  const refusedImages = new Set<string>();
  let lastSeq = 0;
  let reasoningAfter = 0;
  let turnStart = 0;
  let briefing: Entry<Briefing> | undefined;
  let latestBriefing: Entry<Briefing> | undefined;
  let prefixIsCached = false;

  for (const entry of path) {
    const { seq, body } = entry;
    if (body.type === "briefing") latestBriefing = { ...entry, body };
    if (body.type === "reply") prefixIsCached = true;
    if (body.type === "end") turnStart = seq;
    if (body.type === "images-refused") for (const { hash } of body.images) refusedImages.add(hash);
    if (isBreak(body)) {
      lastSeq = seq;
      // A tool loop that is open at the break must keep its reasoning.
      reasoningAfter = turnStart;
      prefixIsCached = false;
    }
    if (!prefixIsCached) briefing = latestBriefing;
  }
  return { briefing, lastSeq, reasoningAfter, refusedImages };
}
