import type { OutlineRow } from "@wheelhouse/core/history/outline";
import { itemAfterKey } from "../../ui/list-keys.ts";

const page = 10;

/** The row that a key leads to from the one at `index`. Left and Right jump between branches' ends and labels. */
export function rowAfterKey(key: string, rows: OutlineRow[], index: number): OutlineRow | undefined {
  const isLandmark = ({ ends, label, isHead }: OutlineRow) => ends || isHead || label !== undefined;
  if (key === "ArrowLeft") return rows.slice(0, index).findLast(isLandmark);
  if (key === "ArrowRight") return rows.slice(index + 1).find(isLandmark);
  return itemAfterKey(key, rows, index, page);
}
