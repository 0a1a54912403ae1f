import { CapReached, spaceCap } from "@wheelhouse/core/budget/caps";
import { type Reservation, reserve } from "@wheelhouse/core/budget/ledger";
import { loadCatalog } from "@wheelhouse/core/catalog/load-catalog";
import type { Entry, ToolResult } from "@wheelhouse/core/conversation/entry";
import { draftPath } from "@wheelhouse/core/conversation/path-cache";
import { admitQueued, endRun, endStoppedRun } from "@wheelhouse/core/conversation/runs";
import { limits } from "@wheelhouse/core/limits";
import { loadSpace } from "@wheelhouse/core/spaces/space";
import type { Window } from "@wheelhouse/core/window/types";
import { windowFor } from "@wheelhouse/core/window/window-for";
import { brief } from "./briefing.ts";
import { changeRun, type Turn } from "./turn.ts";

export type Step = { path: readonly Entry[]; window: Window; reservation: Reservation; ultrathink?: true };

/**
 * One commit stores the last step's final results, lets the queue in and reserves the next call.
 * Gives nothing where the run ends instead.
 */
export async function beginStep(turn: Turn, results: ToolResult[]): Promise<Step | undefined> {
  const { lease, agent, model } = turn;
  // Read again, so that a changed cap holds from the next step.
  const space = await loadSpace(turn.space.id);
  const { briefing } = await loadCatalog(space, lease.conversation.state.index);

  return changeRun(lease, async (draft, run) => {
    for (const result of results) draft.append(result);
    if (run.stoppedBy) return void (await endStoppedRun(draft, run, run.stoppedBy));
    if (run.steps >= limits.stepsPerRun) {
      const reason = `The run reached its ceiling of ${limits.stepsPerRun} steps. If it was on the right track, tell it to go on.`;
      return void (await endRun(draft, run, "failed", reason));
    }
    run.wait = undefined;
    run.steps++;
    admitQueued(draft, run);

    let path = await draftPath(draft);
    let window = windowFor(path, agent, model.name);
    if (brief(draft, briefing, window.briefing)) {
      path = await draftPath(draft);
      window = windowFor(path, agent, model.name);
    }
    try {
      const reservation = await reserve(draft.sql, {
        model,
        purpose: "step",
        inputTokens: window.size.tokensAtMost,
        payer: { spaceId: space.id, conversationId: draft.id, userId: run.userId },
        caps: [spaceCap(space)],
      });
      return { path, window, reservation, ultrathink: run.ultrathink };
    } catch (error) {
      if (!(error instanceof CapReached)) throw error;
      await endRun(draft, run, "failed", error.message);
    }
  });
}
