import type { Snapshot } from "../conversation/entry.ts";
import { readEntries } from "../conversation/path.ts";
import type { Place } from "./tree.ts";

/** `Entry.filesAfter`: the files when the conversation last left that entry, its `lastSeq` then, and the move's key. */
export type Departure = Snapshot & { lastSeq: number; key: string };

/**
 * The files as they last stood at a place: as they were left there, or else as the newest way on from it first found
 * them. Undefined where that way reaches the head without a write, so that they are the present ones.
 */
export async function filesAt(conversationId: string, from: Place, head?: Place): Promise<Snapshot | undefined> {
  for (let place: Place | undefined = from; place && place !== head; place = place.children.at(-1)) {
    const next = place.children.at(-1)?.links ?? [];
    const departure: Departure | null = JSON.parse(place.links.at(-1)?.filesAfter ?? "null");
    if (departure && departure.lastSeq >= (next[0]?.seq ?? 0)) return departure;
    const record = next.find(({ type }) => type === "files-before");
    const [entry] = record ? await readEntries(conversationId, [record.seq]) : [];
    if (entry?.body.type === "files-before") return entry.body.snapshot;
  }
}
