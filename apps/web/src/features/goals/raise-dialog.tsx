import { formatMoney } from "@wheelhouse/core/budget/money";
import type { Goal, PauseReason } from "@wheelhouse/core/goals/goal";
import { isAtLimit } from "@wheelhouse/core/goals/limits";
import { useState } from "react";
import { Dialog } from "../../ui/dialog.tsx";
import { Field } from "../../ui/field.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { useTRPCClient } from "../api/client.tsx";
import { useDetails } from "../conversation/details.ts";

const hourMs = 60 * 60_000;

/** As a `datetime-local` field has it. */
const localTime = (time: number) =>
  new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

/** The limit that stopped the goal has the focus, and a higher value to start from. */
export function RaiseDialog({ goal, onClose }: { goal: Goal; onClose(): void }) {
  const client = useTRPCClient();
  const conversationId = useDetails().id;
  // As they were on opening, so that what someone else raises meanwhile is not taken for a change made here.
  const [{ cap, maxRuns, maxTokens, deadline, standing }] = useState(goal);
  const [inAnHour] = useState(() => Date.now() + hourMs);
  const met = standing.status === "paused" && standing.reason;
  const capUsd = cap / 1e6;

  async function raise({ text }: Values) {
    const changed = (name: string, was?: number | string) => was !== undefined && text(name) !== String(was);
    const amount = (name: string, was?: number) => (changed(name, was) ? Number(text(name)) : undefined);
    await client.goal.raise.mutate({
      conversationId,
      goalId: goal.id,
      capUsd: amount("cost-cap", capUsd),
      maxRuns: amount("run-cap", maxRuns),
      maxTokens: amount("token-cap", maxTokens),
      deadline: changed("deadline", deadline && localTime(deadline)) ? new Date(text("deadline")).getTime() : undefined,
    });
    onClose();
  }

  const limit = (name: PauseReason, value: number) => ({
    name,
    type: "number",
    min: value,
    defaultValue: name === met ? value * 2 : value,
    "data-autofocus": name === met,
    required: true,
  });
  return (
    <Dialog title="Raise cap" onClose={onClose}>
      <Form submit={isAtLimit(goal) ? "Raise and resume" : "Raise"} action={raise}>
        <Field
          label="Cap in dollars"
          hint={!goal.unpriced && `It has spent ${formatMoney(goal.spent)} of ${formatMoney(cap)}.`}
          step="any"
          {...limit("cost-cap", capUsd)}
        />
        {maxRuns && (
          <Field label="Runs" hint={`It has made ${goal.runs} of ${maxRuns}.`} {...limit("run-cap", maxRuns)} />
        )}
        {maxTokens && <Field label="Tokens" {...limit("token-cap", maxTokens)} />}
        {deadline && (
          <Field
            label="Deadline"
            name="deadline"
            type="datetime-local"
            defaultValue={localTime(met === "deadline" ? inAnHour : deadline)}
            data-autofocus={met === "deadline"}
            required
          />
        )}
      </Form>
    </Dialog>
  );
}
