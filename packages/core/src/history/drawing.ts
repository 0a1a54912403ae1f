import type { OutlineRow } from "./outline.ts";

function drawRow({ lane, opens, onPath, isHead, folded, who, text, label }: OutlineRow): string {
  const lanes = opens ? `${"│ ".repeat(lane - 1)}├─` : "│ ".repeat(lane);
  const mark = folded ? "┊" : onPath ? "●" : "○";
  return [lanes + mark, label && `[${label}]`, who && `${who}:`, text, isHead && "← here"].filter(Boolean).join(" ");
}

/** The tree as a block of markdown. No line starts with a person's text, so none can close the fence. */
export const drawOutline = (rows: OutlineRow[]): string =>
  ["```", ...rows.map(drawRow), "```", "● is the current path. To switch, use /tree in the browser."].join("\n");
