import { hasRole } from "@wheelhouse/commands";
import { draftPath } from "../conversation/path-cache.ts";
import type { Draft } from "../conversation/store.ts";
import { announce } from "../events/changes.ts";
import { notify } from "../people/notify.ts";
import { loadPeople } from "../people/person.ts";
import { isInSpace, type Space } from "../spaces/space.ts";
import { readThreads } from "./stored.ts";

/** A call to review a revision is stale once another has come, or someone has approved it. */
export async function withdrawInvitations(draft: Draft): Promise<void> {
  const rows = await draft.sql<{ userId: string }>(
    `DELETE FROM "Notification" WHERE "conversationId" = $1 AND kind = 'plan' AND "readAt" IS NULL RETURNING "userId"`,
    [draft.id],
  );
  for (const { userId } of rows) draft.afterCommit(() => announce({ topic: "inbox", userId }));
}

/** Tells those who could approve: the space's own members, and whoever has written here. Not all of an open team. */
export async function inviteReviewers(draft: Draft, space: Space, text: string): Promise<void> {
  const threads = await readThreads(draft.id, draft.sql);
  const involved = new Set([
    ...space.members.map(({ userId }) => userId),
    ...(await draftPath(draft)).flatMap(({ body }) => (body.type === "message" ? body.author.id : [])),
    ...threads.flatMap(({ comments }) => comments.map(({ author }) => author.id)),
  ]);
  const reviewers = (await loadPeople()).filter(
    ({ id, role }) => involved.has(id) && hasRole(role, "member") && isInSpace(space, id),
  );
  await withdrawInvitations(draft);
  await notify(
    draft,
    reviewers.map(({ id }) => id),
    "plan",
    text,
  );
}
