import type { Entry, ModeSwitch, Named } from "../conversation/entry.ts";
import type { Draft } from "../conversation/store.ts";

/** An approval is a note on the path, with the key `plan:<plan>:<person>:<seq>`. No sender's key can hold a colon. */
const mark = "plan:";

export const isApproval = (entry: Entry | undefined): boolean => entry?.key?.startsWith(mark) ?? false;

type Approval = { seq: number; onPath: boolean; planId: string; userId: string };

/** On all branches, oldest first. */
const readApprovals = (draft: Draft) =>
  draft.sql<Approval>(
    `SELECT seq, "onPath", split_part(key, ':', 2) AS "planId", split_part(key, ':', 3) AS "userId"
     FROM "Entry" WHERE "conversationId" = $1 AND starts_with(key, $2) ORDER BY seq`,
    [draft.id, mark],
  );

function pinOnly({ state }: Draft, approvals: Approval[], seq: number | undefined): void {
  const others = (state.pins ?? []).filter((pin) => !approvals.some((approval) => approval.seq === pin));
  state.pins = seq ? [...others, seq] : others;
}

/** Its pin replaces that of any earlier plan. */
export async function noteApproval(draft: Draft, planId: string, by: Named, note: { title: string; text: string }) {
  const earlier = await readApprovals(draft);
  const { seq } = draft.append({ type: "note", ...note }, `${mark}${planId}:${by.id}:${draft.lastSeq + 1}`);
  pinOnly(draft, earlier, seq);
}

async function modeOnPath(draft: Draft): Promise<ModeSwitch["mode"] | undefined> {
  const [row] = await draft.sql<{ body: string }>(
    `SELECT body FROM "Entry" WHERE "conversationId" = $1 AND "onPath" AND type = 'mode' ORDER BY seq DESC LIMIT 1`,
    [draft.id],
  );
  const last: ModeSwitch | undefined = row && JSON.parse(row.body);
  return last?.mode;
}

/**
 * A plan is approved only on the branches that hold its approval. `moved` are the entries that have just joined or
 * left the path. Approving left plan mode, so the mode goes with the approval.
 */
export async function followApprovals(draft: Draft, moved: number[]): Promise<void> {
  const { state } = draft;
  if (!state.plan) return;
  const approvals = await readApprovals(draft);
  if (!approvals.some(({ seq }) => moved.includes(seq))) return;
  const held = approvals.filter(({ onPath }) => onPath);
  const plans = await draft.sql<{ id: string; revision: number }>(
    `UPDATE "Plan" p SET "approvedById" = (
       SELECT u.id FROM unnest($2::text[], $3::text[]) held (plan, person) JOIN "User" u ON u.id = person WHERE plan = p.id
     ) WHERE "conversationId" = $1 RETURNING id, revision`,
    [draft.id, held.map(({ planId }) => planId), held.map(({ userId }) => userId)],
  );
  const latest = plans.find(({ revision }) => revision === state.plan?.revision);
  state.plan.approved = held.some(({ planId }) => planId === latest?.id);
  state.plan.edits++;
  pinOnly(draft, approvals, held.at(-1)?.seq);
  // One that is queued was chosen during the move.
  if (!state.queued.some(({ body }) => body.type === "mode")) state.mode = (await modeOnPath(draft)) ?? undefined;
}
