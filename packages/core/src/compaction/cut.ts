import type { Entry } from "../conversation/entry.ts";
import { addSizes } from "../window/size.ts";
import { turnStarts } from "../window/turns.ts";
import type { Item, Window } from "../window/types.ts";

export type Cut = { keepFrom: number; pinned: number[]; folded: Item[] };

const keptTurns = 3;
/** In tokens. It is kept however little room there is. */
const shortPrompt = 500;

/**
 * Chooses where to fold: before the newest three turns as far as they fit into `room` tokens, else between two steps,
 * and never between a tool call and its result. Null where there is nothing to fold.
 */
export function chooseCut(path: readonly Entry[], window: Window, pins: number[], room: number): Cut | null {
  const { start, compaction } = window.breaks;
  const head = path.at(-1)?.seq ?? 0;
  const isCarried = (item: Item) => item.seq < start || item.seq === compaction?.seq;
  const live = window.items.filter((item) => !isCarried(item) && item.seq <= head);

  // A step that is still open cannot be folded, since its results are yet to come.
  let fitsFrom = window.open?.seq ?? head + 1;
  let tokens = 0;
  for (const item of live.toReversed()) {
    tokens += item.tokens;
    if (tokens > room) break;
    if (item.message.role !== "tool") fitsFrom = Math.min(fitsFrom, item.seq);
  }

  const turns = turnStarts(path);
  const keepFrom = turns.slice(-keptTurns).find(({ seq }) => seq >= fitsFrom)?.seq ?? fitsFrom;
  const kept = addSizes(live.filter(({ seq }) => seq >= keepFrom)).tokens;
  // Where the cut falls inside the newest turn, the words that the agent is acting on may take as much room again.
  const prompt = window.items.find(({ seq }) => seq === turns.at(-1)?.seq);
  const wanted = new Set(
    prompt && prompt.tokens <= Math.max(2 * room - kept, shortPrompt) ? [...pins, prompt.seq] : pins,
  );
  const pinned = [...wanted].filter((seq) => seq < keepFrom);

  const folded = live.filter(({ seq }) => seq < keepFrom);
  if (!folded.some(({ seq, message }) => !wanted.has(seq) || message.role !== "user")) return null;
  return { keepFrom, pinned, folded: [...window.items.filter((item) => item.seq < start), ...folded] };
}
