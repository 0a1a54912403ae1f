import { CapReached } from "@wheelhouse/core/budget/caps";
import type { Bill } from "@wheelhouse/core/budget/paid-call";
import {
  compactionThreshold,
  fixedTokens,
  usualRoom,
  whyTooLarge,
  withLatestPins,
  writeCompaction,
} from "@wheelhouse/core/compaction/compact";
import { SummaryFailed } from "@wheelhouse/core/compaction/summarise";
import type { Compaction } from "@wheelhouse/core/conversation/entry";
import type { Run } from "@wheelhouse/core/conversation/state";
import { type OpenWindow, openWindow } from "@wheelhouse/core/window/open-window";
import { countCall } from "../goals/count-call.ts";
import { billFor, superiorsOf } from "./bill.ts";
import { makeMove } from "./finish-step.ts";
import { type Move, moveAfterFailure } from "./next-move.ts";
import { changeRun, type Turn } from "./turn.ts";

/** The first try keeps recent history, and the last keeps none. */
const tries = 2;

async function compact(turn: Turn, open: OpenWindow, run: Run, bill: Bill): Promise<Compaction | Move> {
  const { window } = open;
  const tooLarge: Move = { type: "fail", reason: whyTooLarge(window, turn.model) };
  const tried = run.compactions ?? 0;
  if (tried >= tries || fixedTokens(window) >= compactionThreshold(turn.model)) return tooLarge;
  // After an overflow the estimate has proved too low, so a share of it is kept rather than a share of the window.
  const room = Math.min(usualRoom(window, turn.model), (window.estimate - fixedTokens(window)) / 2);
  const options = { by: null, bill, signal: turn.signal };
  try {
    const gentle = tried === 0 ? await writeCompaction(open, { ...options, room }) : null;
    return gentle ?? (await writeCompaction(open, { ...options, room: 0 })) ?? tooLarge;
  } catch (error) {
    if (error instanceof CapReached) return { type: "fail", cause: "cap", reason: error.message };
    if (!(error instanceof SummaryFailed)) throw error;
    return moveAfterFailure(
      { ...error.failure, kind: error.failure.kind === "transient" ? "transient" : "fatal" },
      run,
      [],
    );
  }
}

/** Makes room in a full window. Returns whether the run goes on. */
export async function makeRoom(turn: Turn): Promise<boolean> {
  const open = await openWindow(turn.space, turn.lease.conversation.id, turn.agent);
  const { run } = open.conversation.state;
  if (!run) return false;
  let tokens = 0;
  const bill = await billFor(open.conversation, run, "compaction");
  const outcome = await compact(turn, open, run, { ...bill, onTokens: (used) => (tokens += used) });
  return changeRun(turn.lease, async (draft, current) => {
    // Also for a summary that failed, which a goal tries again and again. The cost is read from the ledger after the run.
    const { goal } = await superiorsOf(draft);
    if (goal) countCall(draft, goal.id, { model: turn.model, cost: null, tokens });
    if (outcome.type !== "compaction") return (await makeMove(draft, current, outcome)) !== undefined;
    draft.append(withLatestPins(outcome, draft.state));
    current.compactions = (current.compactions ?? 0) + 1;
    current.overflowed = undefined;
    current.failures = 0;
    return true;
  });
}
