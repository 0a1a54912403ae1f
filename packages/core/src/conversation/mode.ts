import { stopWorkers } from "../vibe/stop.ts";
import type { Mode, Named } from "./entry.ts";
import { assertOpen } from "./post.ts";
import { appendOrQueue } from "./runs.ts";
import type { Draft } from "./store.ts";

/** Modes exclude each other. A running agent is held to the new one from its next tool call on. */
export function switchMode(draft: Draft, mode: Mode | null, by: Named): void {
  assertOpen(draft);
  if ((draft.state.mode ?? null) === mode) return;
  stopWorkers(draft, by);
  draft.state.mode = mode ?? undefined;
  appendOrQueue(draft, { type: "mode", by, mode });
}
