import { applyEdit, changeTodo, todoEdit } from "@wheelhouse/core/todo/edits";
import { z } from "zod";
import { conversationProcedure, router } from "../trpc.ts";

export const todoRouter = router({
  /** The list itself reaches every watcher in the conversation's state. */
  edit: conversationProcedure("member")
    .input(z.object({ edit: todoEdit }))
    .mutation(async ({ ctx, input }) => {
      await changeTodo(ctx.conversationId, (list) => applyEdit(list, input.edit));
    }),
});
