import type { Goal, Receipt } from "@wheelhouse/core/goals/goal";
import { changedBetween } from "../checkout/snapshots.ts";
import type { Lease } from "../leases/lease.ts";
import { checkoutOf } from "../runs/files-before.ts";

const testFile = /(^|\/)(tests?|specs?|__tests__|e2e)\/|[._-](test|spec)s?\.\w+$|(^|\/)test_[^/]+$/i;

/** The changes since a goal began that could have made its verify command pass without earning it. */
export async function changesToReview(lease: Lease, goal: Goal, tree: string): Promise<Receipt["review"]> {
  if (!goal.baseline) return [];
  const changes = await changedBetween(checkoutOf(lease), goal.baseline.tree, tree);
  return changes.flatMap(({ path, status }) =>
    status !== "added" && testFile.test(path) ? { path, why: "test" } : [],
  );
}
