import { activeGoal, type Goal } from "@wheelhouse/core/goals/goal";
import { isAtLimit } from "@wheelhouse/core/goals/limits";
import { hasRunItsCourse } from "@wheelhouse/core/goals/words";
import { Pause, Play } from "lucide-react";
import { useState } from "react";
import { ActionButton, attempt } from "../../ui/action.tsx";
import { Button } from "../../ui/button.tsx";
import { confirm } from "../../ui/dialog.tsx";
import { useTRPCClient } from "../api/client.tsx";
import { useDetails } from "../conversation/details.ts";
import { useLive } from "../conversation/live.tsx";
import { RaiseDialog } from "./raise-dialog.tsx";

/** A button with nothing to do is disabled, not removed, so that the others stay where they are. */
export function GoalControls({ goal }: { goal: Goal }) {
  const api = useTRPCClient().goal;
  const about = { conversationId: useDetails().id, goalId: goal.id };
  const [raising, setRaising] = useState(false);
  const anyIsActive = useLive(({ state }) => state !== null && activeGoal(state) !== undefined);
  const { status } = goal.standing;
  const hasEnded = status === "ended";
  const atLimit = isAtLimit(goal);
  const isNeeded = atLimit && !hasRunItsCourse(goal);
  // The queue waits behind a goal that a person paused, until someone starts it.
  const isGoing = status === "active" || (status === "queued" && anyIsActive);

  async function drop() {
    const text = "It stops for good. What it has changed stays in the checkout.";
    if (await confirm({ title: `Drop this ${goal.kind}?`, text, action: "Drop" }))
      await attempt(api.drop.mutate(about));
  }

  return (
    <div className="flex gap-1.5">
      <ActionButton
        size="sm"
        className="w-22 justify-start"
        disabled={hasEnded || atLimit}
        action={() => (isGoing ? api.pause : api.resume).mutate(about)}
      >
        {isGoing ? <Pause className="size-3" /> : <Play className="size-3" />}
        {isGoing ? "Pause" : status === "queued" ? "Start" : "Resume"}
      </ActionButton>
      <Button
        size="sm"
        variant={isNeeded ? "primary" : "secondary"}
        className={isNeeded ? "border border-transparent" : undefined}
        disabled={hasEnded}
        onClick={() => setRaising(true)}
      >
        Raise cap
      </Button>
      <Button size="sm" variant="ghost" disabled={hasEnded} onClick={drop}>
        Drop
      </Button>
      {raising && <RaiseDialog goal={goal} onClose={() => setRaising(false)} />}
    </div>
  );
}
