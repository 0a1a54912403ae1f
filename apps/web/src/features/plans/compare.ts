import type { PlanDocument } from "@wheelhouse/core/plans/document";
import { diffArrays, diffWordsWithSpace } from "diff";

export type Piece = { value: string; added?: boolean; removed?: boolean };

// Steps go without their numbers, or one new step would change all that follow.
const linesOf = ({ title, blocks, steps }: PlanDocument) => [
  `# ${title}`,
  ...blocks,
  "## Steps",
  ...steps.map((step) => `- ${step}`),
];

/** Word by word where most of a passage is kept. Of one that was rewritten, that would be unreadable. */
function wordChanges(before: string, after: string): Piece[] | undefined {
  const pieces = diffWordsWithSpace(before, after, { maxEditLength: 200 });
  const kept = pieces?.reduce((sum, { value, added, removed }) => sum + (added || removed ? 0 : value.length), 0) ?? 0;
  return kept > Math.min(before.length, after.length) / 2 ? pieces : undefined;
}

/** Every passage of two revisions in order, each as the pieces that were kept, removed and added. */
export function compare(before: PlanDocument, after: PlanDocument): Piece[][] {
  const rows: Piece[][] = [];
  const gone: string[] = [];
  const showGone = (count = gone.length) =>
    rows.push(...gone.splice(0, count).map((value) => [{ value, removed: true }]));

  for (const { value: passages, added, removed } of diffArrays(linesOf(before), linesOf(after))) {
    for (const value of passages) {
      if (removed) {
        gone.push(value);
        continue;
      }
      const candidates = added ? gone.slice(0, 3).map((old) => wordChanges(old, value)) : [];
      const match = candidates.findIndex(Boolean);
      if (!added) showGone();
      if (match !== -1) {
        showGone(match);
        gone.shift();
      }
      rows.push(candidates[match] ?? [{ value, added }]);
    }
  }
  showGone();
  return rows;
}
