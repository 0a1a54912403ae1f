import { formatMoney } from "@wheelhouse/core/budget/money";
import type { Goal } from "@wheelhouse/core/goals/goal";
import { hasRunItsCourse, standingWords, unknownPriceWords } from "@wheelhouse/core/goals/words";
import clsx from "clsx";
import type { ReactNode } from "react";
import { Badge } from "../../ui/badge.tsx";
import { formatMoment } from "../../ui/dates.ts";
import { useHasRole } from "../api/me.ts";
import { useLive } from "../conversation/live.tsx";
import { Fold } from "../transcript/fold.tsx";
import { Output } from "../transcript/output.tsx";
import { GoalControls } from "./goal-controls.tsx";
import { resultTones } from "./tones.ts";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

function toneOf(goal: Goal) {
  const { standing } = goal;
  if (standing.status === "ended") return resultTones[standing.result];
  if (standing.status !== "paused") return standing.status === "active" ? "accent" : "neutral";
  return standing.reason === "person" || hasRunItsCourse(goal) ? "neutral" : "warning";
}

/** Why it is not at work, if there is more to say than its badge does. */
function detailOf({ standing, approval, retryAt, faults }: Goal): string | undefined {
  if (standing.status === "paused") return standing.reason === "person" ? undefined : standing.detail;
  if (approval === "asked") return "There is no sandbox, so the owner must approve each run of the verify command.";
  if (retryAt)
    return `${faults ? "The provider is failing" : "The worker met a fault"}. Next try: ${formatMoment(retryAt)}.`;
}

/** Who paused it takes the place of who set it, so that Resume comes up where Pause was. */
function bylineOf({ standing, kind, author }: Goal): string | undefined {
  if (standing.status === "paused" && standing.reason === "person") return standing.detail;
  return `${kind === "goal" ? "Goal" : "Loop"} · ${author.name}`;
}

const Fact = ({ name, children }: { name: string; children: ReactNode }) => (
  <div className="flex justify-between gap-3">
    <dt className="text-muted">{name}</dt>
    <dd className="truncate tabular-nums">{children}</dd>
  </div>
);

function Facts({ goal }: { goal: Goal }) {
  const { spent, cap, unpriced, runs, maxRuns, tokens, maxTokens, deadline, lastVerification: last } = goal;
  return (
    <dl className="space-y-0.5 text-xs">
      <Fact name="Spent">
        {unpriced && spent === 0
          ? formatMoney(null)
          : `${unpriced ? "over " : ""}${formatMoney(spent)} of ${formatMoney(cap)}`}
      </Fact>
      <Fact name="Runs">{maxRuns ? `${runs} of ${maxRuns}` : runs}</Fact>
      {maxTokens && <Fact name="Tokens">{`${compact.format(tokens)} of ${compact.format(maxTokens)}`}</Fact>}
      {deadline && <Fact name="Deadline">{formatMoment(deadline)}</Fact>}
      {goal.verify && (
        <Fact name="Last verify">
          {last?.exitCode === 0 && <span className="text-success">passed</span>}
          {last && last.exitCode !== 0 && <span className="text-danger">failed, exit {last.exitCode}</span>}
          {!last && "none yet"}
        </Fact>
      )}
    </dl>
  );
}

/** It keeps its height from run to run, so that nothing below it moves. A command to approve is shown whole. */
function Verification({ goal: { verify, verifying, approval, lastVerification } }: { goal: Goal }) {
  const live = useLive(({ streaming }) => (streaming?.stream === verifying ? streaming?.output?.text : undefined));
  const isAsking = approval === "asked";
  const output = verifying || isAsking ? live : lastVerification?.output;
  return (
    <div className={clsx("rounded-md border bg-surface", !isAsking && "flex h-24 flex-col")}>
      <Output text={`$ ${verify}\n${output ?? ""}`} tail={!isAsking} />
    </div>
  );
}

export function GoalCard({ goal }: { goal: Goal }) {
  const { id, objective, standing, terms } = goal;
  const isOpen = standing.status !== "ended";
  const detail = detailOf(goal);
  const mayControl = useHasRole("member");
  return (
    <li tabIndex={-1} className="space-y-2 rounded-lg border bg-canvas p-2.5">
      <div className="flex items-center justify-between gap-2">
        <Badge role="status" tone={toneOf(goal)}>
          {standingWords(goal)}
        </Badge>
        <span className="truncate text-xs text-muted">{bylineOf(goal)}</span>
      </div>
      <p title={objective} className={clsx("line-clamp-3 wrap-anywhere", isOpen ? "font-medium" : "text-muted")}>
        {objective}
      </p>
      {detail && <p className="text-xs wrap-anywhere">{detail}</p>}
      {isOpen && goal.unpriced && <p className="text-xs text-muted">{unknownPriceWords(goal)}</p>}
      <Facts goal={goal} />
      {isOpen && goal.verify && <Verification goal={goal} />}
      {terms && (
        <Fold id={`terms:${id}`} label="Terms">
          <p className="text-xs whitespace-pre-wrap wrap-anywhere">
            {[
              `Success: ${terms.criteria}`,
              `Scope: ${[terms.scope, ...terms.paths].join("\n")}`,
              `Stop: ${terms.stop}`,
            ].join("\n\n")}
          </p>
        </Fold>
      )}
      {isOpen && mayControl && <GoalControls goal={goal} />}
    </li>
  );
}
