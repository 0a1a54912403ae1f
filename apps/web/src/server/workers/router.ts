import { changedFile, fileDiff, listChanges } from "@wheelhouse/core/changes/requests";
import { tiers } from "@wheelhouse/core/vibe/worker";
import { z } from "zod";
import { modelChoice } from "../spaces/settings.ts";
import { longText } from "../text-input.ts";
import { conversationProcedure, id, router, spaceProcedure } from "../trpc.ts";
import { sendToWorker, stopWorker } from "./controls.ts";
import { patchOf, readerOf, workerCosts } from "./queries.ts";
import { setTier } from "./tiers.ts";

/** A worker is reached through its conductor's conversation. */
const workerProcedure = (role: "viewer" | "member") => conversationProcedure(role).input(z.object({ workerId: id }));

const text = longText("A message to a worker", 50_000).refine((each) => each.trim(), "The message is empty.");

export const workerRouter = router({
  tiers: spaceProcedure("viewer").query(({ ctx: { space } }) => ({ fast: space.fastModel, good: space.goodModel })),

  setTier: spaceProcedure("admin")
    .input(z.object({ tier: z.enum(tiers), model: modelChoice }))
    .mutation(({ ctx, input }) => setTier(ctx.space.id, input.tier, input.model)),

  costs: conversationProcedure("viewer").query(({ ctx }) => workerCosts(ctx.conversationId)),

  send: workerProcedure("member")
    .input(z.object({ text }))
    .mutation(({ ctx, input }) => sendToWorker(ctx, input.workerId, input.text)),

  stop: workerProcedure("member").mutation(({ ctx, input }) => stopWorker(ctx, input.workerId)),

  changes: workerProcedure("viewer").query(async ({ ctx, input }) =>
    listChanges.ask(ctx.space.host, await readerOf(ctx, input.workerId)),
  ),

  diff: workerProcedure("viewer")
    .input(changedFile)
    .query(async ({ ctx, input: { workerId, path, oldPath } }) =>
      fileDiff.ask(ctx.space.host, { ...(await readerOf(ctx, workerId)), path, oldPath }),
    ),

  /** Unlike the diff it is not redacted, so it takes a member. */
  patch: workerProcedure("member").mutation(({ ctx, input }) => patchOf(ctx, input.workerId)),
});
