import { noSuchSpace } from "@wheelhouse/core/spaces/space";
import { spacesOf } from "@wheelhouse/core/spaces/visible";
import { usageOverTime } from "@wheelhouse/core/usage/queries";
import { z } from "zod";
import { id, personProcedure, router } from "../trpc.ts";

export const usageRouter = router({
  /** Over the spaces that the person is in, or one of them. */
  overTime: personProcedure("viewer")
    .input(z.object({ span: z.enum(["week", "month", "quarter", "year"]), spaceId: id.optional() }))
    .query(async ({ ctx, input: { span, spaceId } }) => {
      const spaces = await spacesOf(ctx.person.id);
      const chosen = spaces.filter((space) => !spaceId || space.id === spaceId);
      if (spaceId && chosen.length === 0) throw noSuchSpace();
      return { ...(await usageOverTime(chosen, span)), spaces: spaces.map(({ id, name }) => ({ id, name })) };
    }),
});
