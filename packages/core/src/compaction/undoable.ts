import type { Entry } from "../conversation/entry.ts";

/**
 * Whether the compaction or shake with this seq can be taken back. `entries` is the path from there on, or more of it.
 * The page asks here too, so this file imports no code.
 */
export function undoStatus(entries: readonly Entry[], seq: number): "undoable" | "undone" | "overtaken" {
  const target = entries.find((entry) => entry.seq === seq)?.body;
  const later = entries.filter((entry) => entry.seq > seq);
  const reverted = new Set(later.flatMap(({ body }) => (body.type === "revert" ? body.seq : [])));
  if (reverted.has(seq)) return "undone";
  if (target?.type !== "compaction" && target?.type !== "shake") return "overtaken";
  // A shake is in force until all that it blanked has been folded.
  const reach = target.type === "shake" ? target.before : 0;
  const overtakes = ({ seq, body }: Entry) =>
    body.type === "clear" || (body.type === "compaction" && body.keepFrom >= reach && !reverted.has(seq));
  return later.some(overtakes) ? "overtaken" : "undoable";
}
