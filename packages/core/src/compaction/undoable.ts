import type { Entry } from "../conversation/entry.ts";

/**
 * Whether the compaction or shake with this seq can be taken back. `entries` is the path from there on, or more of it.
 * The page asks here too, so this file imports no code.
 */
export function undoStatus(entries: readonly Entry[], seq: number): "undoable" | "undone" | "overtaken" {
  const type = entries.find((entry) => entry.seq === seq)?.body.type;
  const later = entries.filter((entry) => entry.seq > seq);
  const reverted = new Set(later.flatMap(({ body }) => (body.type === "revert" ? body.seq : [])));
  if (reverted.has(seq)) return "undone";
  if (type !== "compaction" && type !== "shake") return "overtaken";
  const overtakes = (entry: Entry) =>
    entry.body.type === "clear" || (type === "compaction" && entry.body.type === type && !reverted.has(entry.seq));
  return later.some(overtakes) ? "overtaken" : "undoable";
}
