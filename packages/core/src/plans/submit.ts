import { randomUUID } from "node:crypto";
import type { Draft } from "../conversation/store.ts";
import { Refusal } from "../refusal.ts";
import type { Space } from "../spaces/space.ts";
import { inviteReviewers } from "./reviewers.ts";
import type { PlanContent } from "./stored.ts";

/** Stores the plan's next revision, and returns its number. */
export async function submitPlan(draft: Draft, space: Space, callId: string, content: PlanContent): Promise<number> {
  const { state } = draft;
  if (state.mode !== "plan") throw new Refusal("Plan mode has been turned off, so no plan is wanted now.");
  const revision = (state.plan?.revision ?? 0) + 1;
  await draft.sql(
    `INSERT INTO "Plan" (id, "conversationId", revision, "callId", content) VALUES ($1, $2, $3, $4, $5)`,
    [randomUUID(), draft.id, revision, callId, JSON.stringify(content)],
  );
  const what = state.plan?.approved === false ? "a revised plan" : "a plan";
  state.plan = { revision, approved: false, edits: (state.plan?.edits ?? 0) + 1 };
  await inviteReviewers(draft, space, `@${content.agent.name} has ${what} to review: ${content.title}`);
  return revision;
}
