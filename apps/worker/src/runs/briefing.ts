import { isDeepStrictEqual } from "node:util";
import type { Briefing, Entry } from "@wheelhouse/core/conversation/entry";
import type { Draft } from "@wheelhouse/core/conversation/store";

const none: Briefing = { type: "briefing", files: [], skills: "" };

export const latestBriefing = (path: readonly Entry[]): Briefing | undefined =>
  path.map(({ body }) => body).findLast((body) => body.type === "briefing");

/** Appends the briefing if agents were last told something else. Returns whether it did. */
export function brief(draft: Draft, briefing: Briefing, told: Briefing = none): boolean {
  if (isDeepStrictEqual(briefing, told)) return false;
  draft.append(briefing);
  return true;
}
