import { entrySeq } from "@wheelhouse/core/history/requests";
import { Refusal } from "@wheelhouse/core/refusal";
import { search } from "@wheelhouse/core/search/search";
import { db } from "@wheelhouse/db";
import { z } from "zod";
import { longText } from "../text-input.ts";
import { conversationProcedure, personProcedure, router } from "../trpc.ts";

export const searchRouter = router({
  find: personProcedure("viewer")
    .input(z.object({ query: longText("A search", 200) }))
    .query(({ ctx, input }) => search(ctx.person.id, input.query)),

  /** Whether the entry that a link names is on the current path. */
  locate: conversationProcedure("viewer")
    .input(z.object({ seq: entrySeq }))
    .query(async ({ ctx: { conversationId }, input: { seq } }) => {
      const entry = await db.entry.findFirst({ where: { conversationId, seq }, select: { onPath: true } });
      if (!entry)
        throw new Refusal("This conversation has no such message. Check that the link is whole.", "NOT_FOUND");
      return entry;
    }),
});
