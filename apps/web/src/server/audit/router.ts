import type { AuditDetail } from "@wheelhouse/core/people/audit";
import { spacesOf } from "@wheelhouse/core/spaces/visible";
import { db } from "@wheelhouse/db";
import { z } from "zod";
import { id, personProcedure, router } from "../trpc.ts";

const pageSize = 100;
const namingPeople = ["userId", "addMembers", "removeMembers"];
/** Nobody inside may be left to see these, so every admin learns who did them, and nothing of the space. */
const neverHidden = ["space.delete", "space.recover"];

async function listEvents(userId: string, cursor: string | null | undefined) {
  const spaces = new Map((await spacesOf(userId)).map(({ id, name }) => [id, name]));
  const [rows, everyone] = await Promise.all([
    db.auditEvent.findMany({
      where: { OR: [{ spaceId: null }, { spaceId: { in: [...spaces.keys()] } }, { action: { in: neverHidden } }] },
      orderBy: [{ createdAt: "desc" }, { id: "desc" }],
      take: pageSize + 1,
      ...(cursor && { cursor: { id: cursor } }),
    }),
    db.user.findMany({ select: { id: true, name: true, handle: true } }),
  ]);
  const people = new Map(everyone.map(({ id, ...person }) => [id, person]));

  const events = rows.slice(0, pageSize).map(({ id, userId, spaceId, action, createdAt, detail: stored }) => {
    const isHidden = spaceId !== null && !spaces.has(spaceId);
    const { space, conversationId, failed, ...detail }: AuditDetail = JSON.parse(stored);
    for (const field of namingPeople.filter((each) => each in detail)) {
      detail[field] = [detail[field]].flat().map((each) => `@${people.get(String(each))?.handle ?? "unknown"}`);
    }
    return {
      id,
      at: createdAt.getTime(),
      /** Null for the server's command line. */
      by: people.get(userId ?? "") ?? null,
      action,
      failed: failed === true,
      space: isHidden ? undefined : (spaces.get(spaceId ?? "") ?? space?.toString()),
      link: spaceId && conversationId && !isHidden ? `/s/${spaceId}/c/${conversationId}` : undefined,
      detail: isHidden ? {} : detail,
    };
  });
  return { events, nextCursor: rows[pageSize]?.id };
}

export const auditRouter = router({
  /** Newest first. */
  list: personProcedure("admin")
    .input(z.object({ cursor: id.nullish() }))
    .query(({ ctx, input }) => listEvents(ctx.person.id, input.cursor)),
});
