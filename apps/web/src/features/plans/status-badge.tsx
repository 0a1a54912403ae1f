import type { Revision } from "@wheelhouse/core/plans/stored";
import { Badge } from "../../ui/badge.tsx";
import { useLive } from "../conversation/live.tsx";

export function StatusBadge({ revision, approvedBy }: Pick<Revision, "revision" | "approvedBy">) {
  const latest = useLive(({ state }) => state?.plan?.revision);
  if (approvedBy) return <Badge tone="success">Approved by {approvedBy}</Badge>;
  return revision === latest ? <Badge tone="accent">In review</Badge> : <Badge>Replaced by revision {latest}</Badge>;
}
