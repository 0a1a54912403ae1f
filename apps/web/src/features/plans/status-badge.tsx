import type { Revision } from "@wheelhouse/core/plans/stored";
import { Badge } from "../../ui/badge.tsx";
import { useLive } from "../conversation/live.tsx";

export function StatusBadge({ revision, approvedBy }: Pick<Revision, "revision" | "approvedBy">) {
  const isLatest = useLive(({ state }) => state?.plan?.revision === revision);
  if (approvedBy) return <Badge tone="success">Approved by {approvedBy}</Badge>;
  return isLatest ? <Badge tone="accent">In review</Badge> : <Badge>Replaced</Badge>;
}
