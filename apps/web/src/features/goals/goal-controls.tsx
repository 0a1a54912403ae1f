import { activeGoal, type Goal } from "@wheelhouse/core/goals/goal";
import { isAtLimit } from "@wheelhouse/core/goals/limits";
import { useState } from "react";
import { ActionButton, attempt } from "../../ui/action.tsx";
import { Button } from "../../ui/button.tsx";
import { confirm, Dialog } from "../../ui/dialog.tsx";
import { Field } from "../../ui/field.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { useTRPCClient } from "../api/client.tsx";
import { useHasRole } from "../api/me.ts";
import { useDetails } from "../conversation/details.ts";
import { useLive } from "../conversation/live.tsx";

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
        <ActionButton size="sm" action={() => (isGoing ? api.pause : api.resume).mutate(about)}>
          {isGoing ? "Pause" : status === "queued" ? "Start" : "Resume"}
        </ActionButton>
      )}
      <Button size="sm" variant={atLimit ? "primary" : "secondary"} onClick={() => setRaising(true)}>
        Raise cap
      </Button>
      <Button size="sm" variant="ghost" onClick={drop}>
        Drop
      </Button>
      {raising && <RaiseDialog goal={goal} onClose={() => setRaising(false)} />}
    </div>
  );
}

/** As a `datetime-local` field has it. */
const localTime = (time: number) =>
  new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

function RaiseDialog({ goal, onClose }: { goal: Goal; onClose(): void }) {
  const client = useTRPCClient();
  const conversationId = useDetails().id;
  // As they were on opening, so that what someone else raises meanwhile is not taken for a change made here.
  const [{ cap, maxRuns, maxTokens, deadline }] = useState(goal);
  const capUsd = cap / 1e6;

  async function raise({ text }: Values) {
    const changed = (name: string, was?: number | string) => was !== undefined && text(name) !== String(was);
    const amount = (name: string, was?: number) => (changed(name, was) ? Number(text(name)) : undefined);
    await client.goal.raise.mutate({
      conversationId,
      goalId: goal.id,
      capUsd: amount("cap", capUsd),
      maxRuns: amount("runs", maxRuns),
      maxTokens: amount("tokens", maxTokens),
      deadline: changed("deadline", deadline && localTime(deadline)) ? new Date(text("deadline")).getTime() : undefined,
    });
    onClose();
  }

  const from = (value: number) => ({ type: "number", min: value, defaultValue: value, required: true });
  return (
    <Dialog title="Raise cap" onClose={onClose}>
      <Form submit={isAtLimit(goal) ? "Raise and resume" : "Raise"} action={raise}>
        <Field label="Cap in dollars" name="cap" step="any" {...from(capUsd)} />
        {maxRuns && <Field label="Runs" name="runs" hint={`It has made ${goal.runs}.`} {...from(maxRuns)} />}
        {maxTokens && <Field label="Tokens" name="tokens" {...from(maxTokens)} />}
        {deadline && (
          <Field label="Deadline" name="deadline" type="datetime-local" defaultValue={localTime(deadline)} required />
        )}
      </Form>
    </Dialog>
  );
}
