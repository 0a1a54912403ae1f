import type { Live } from "../conversation/live-store.ts";
import { summarise } from "../transcript/tool-summary.ts";

export const awaitsApproval = ({ state }: Live): boolean =>
  state?.run?.wait?.type === "approval" && !state.run.wait.decision;

/** What a working worker is doing, from its own conversation. */
export function currentStep(live: Live): string {
  const { state, entries } = live;
  if (state?.checkout.status !== "ready") return "Copying the files…";
  if (!state.run) return "Finishing…";
  if (state.run.wait?.type === "retry") return `Waiting to retry. ${state.run.wait.reason}`;
  const at = entries.findLastIndex(({ body }) => body.type !== "result");
  const reply = entries[at]?.body;
  const calls = reply?.type === "reply" ? reply.parts.filter((part) => part.type === "tool-call") : [];
  const call = calls[entries.length - 1 - at];
  if (!call) return "Thinking…";
  const { verb, subject } = summarise(call);
  return `${verb} ${subject.slice(0, 200)}`;
}
