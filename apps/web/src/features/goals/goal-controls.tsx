import { activeGoal, type Goal } from "@wheelhouse/core/goals/goal";
import { isAtLimit } from "@wheelhouse/core/goals/limits";
import { hasRunItsCourse } from "@wheelhouse/core/goals/words";
import { useState } from "react";
import { ActionButton, attempt } from "../../ui/action.tsx";
import { Button } from "../../ui/button.tsx";
import { confirm } from "../../ui/dialog.tsx";
import { useTRPCClient } from "../api/client.tsx";
import { useHasRole } from "../api/me.ts";
import { useDetails } from "../conversation/details.ts";
import { useLive } from "../conversation/live.tsx";
import { RaiseDialog } from "./raise-dialog.tsx";

export function GoalControls({ goal }: { goal: Goal }) {
  const api = useTRPCClient().goal;
  const about = { conversationId: useDetails().id, goalId: goal.id };
  const [raising, setRaising] = useState(false);
  const anyIsActive = useLive(({ state }) => state !== null && activeGoal(state) !== undefined);
  const mayApprove = useHasRole("owner") && goal.approval === "asked";
  const { status } = goal.standing;
  const atLimit = isAtLimit(goal);
  // The queue waits behind a goal that a person paused, until someone starts it.
  const isGoing = status === "active" || (status === "queued" && anyIsActive);

  async function drop() {
    const text = "It stops for good. What it has changed stays in the checkout.";
    if (await confirm({ title: `Drop this ${goal.kind}?`, text, action: "Drop" }))
      await attempt(api.drop.mutate(about));
  }

  return (
    <div className="flex flex-wrap gap-1.5">
      {mayApprove && (
        <ActionButton size="sm" variant="primary" action={() => api.approveVerify.mutate(about)}>
          Approve
        </ActionButton>
      )}
      {!atLimit && (
        <ActionButton size="sm" className="min-w-17" action={() => (isGoing ? api.pause : api.resume).mutate(about)}>
          {isGoing ? "Pause" : status === "queued" ? "Start" : "Resume"}
        </ActionButton>
      )}
      <Button
        size="sm"
        variant={atLimit && !hasRunItsCourse(goal) ? "primary" : "secondary"}
        onClick={() => setRaising(true)}
      >
        Raise cap
      </Button>
      <Button size="sm" variant="ghost" onClick={drop}>
        Drop
      </Button>
      {raising && <RaiseDialog goal={goal} onClose={() => setRaising(false)} />}
    </div>
  );
}
