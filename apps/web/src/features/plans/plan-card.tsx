import type { ToolCall } from "@wheelhouse/core/models/types";
import { Suspense } from "react";
import { onDemand } from "../../ui/on-demand.tsx";

const Summary = onDemand(async () => (await import("./plan-summary.tsx")).PlanSummary);

/** Its height is fixed, so the transcript stays still while the rest loads. */
export const PlanCard = ({ call }: { call: ToolCall }) => (
  <div className="flex h-16 items-center gap-3 rounded-lg border bg-surface px-3">
    <Suspense>
      <Summary callId={call.id} />
    </Suspense>
  </div>
);
