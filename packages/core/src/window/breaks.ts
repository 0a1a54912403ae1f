import type { Briefing, Entry, EntryBody } from "../conversation/entry.ts";
import type { Breaks } from "./types.ts";

const breakTypes = new Set<EntryBody["type"]>(["images-refused", "mode", "clear", "shake", "compaction", "revert"]);

/** Whether an entry changes what came before it, so that the next request cannot extend the last. */
export const isBreak = (body: EntryBody): boolean => breakTypes.has(body.type);

export function readBreaks(path: readonly Entry[]): Breaks {
  const reverted = new Set(path.flatMap(({ body }) => (body.type === "revert" ? body.seq : [])));
  const refusedImages = new Set<string>();
  const breaks: Breaks = { lastSeq: 0, reasoningAfter: 0, refusedImages, start: 0, shakes: [] };
  let turnStart = 0;
  let latestBriefing: Entry<Briefing> | undefined;
  let prefixIsCached = false;

  for (const entry of path) {
    const { seq, body } = entry;
    if (body.type === "briefing") latestBriefing = { ...entry, body };
    if (body.type === "reply") prefixIsCached = true;
    if (body.type === "end") turnStart = seq;
    if (body.type === "images-refused") for (const { hash } of body.images) refusedImages.add(hash);
    if (body.type === "shake" && !reverted.has(seq)) breaks.shakes.push(body);
    if (body.type === "clear") Object.assign(breaks, { start: seq, compaction: undefined });
    // A summary that was overtaken while it was being written changes nothing.
    if (body.type === "compaction" && !reverted.has(seq) && body.keepFrom > breaks.start) {
      Object.assign(breaks, { start: body.keepFrom, compaction: { ...entry, body } });
    }
    if (isBreak(body)) {
      // A tool loop that is open at the break must keep its reasoning.
      Object.assign(breaks, { lastSeq: seq, reasoningAfter: turnStart });
      prefixIsCached = false;
    }
    if (!prefixIsCached) breaks.briefing = latestBriefing;
  }
  return breaks;
}
