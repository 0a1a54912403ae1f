import type { OutlineRow } from "@wheelhouse/core/history/outline";

const page = 10;

/** The row that a key leads to from the one at `index`. Left and Right jump between branches' ends and labels. */
export function rowAfterKey(key: string, rows: OutlineRow[], index: number): OutlineRow | undefined {
  const isLandmark = ({ ends, label, isHead }: OutlineRow) => ends || isHead || label !== undefined;
  switch (key) {
    case "ArrowUp":
      return rows[index - 1];
    case "ArrowDown":
      return rows[index + 1];
    case "ArrowLeft":
      return rows.slice(0, index).findLast(isLandmark);
    case "ArrowRight":
      return rows.slice(index + 1).find(isLandmark);
    case "PageUp":
      return rows[Math.max(0, index - page)];
    case "PageDown":
      return rows[Math.min(rows.length - 1, index + page)];
    case "Home":
      return rows[0];
    case "End":
      return rows.at(-1);
  }
}
