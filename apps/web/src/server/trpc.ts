import { initTRPC, TRPCError } from "@trpc/server";
import { log } from "@wheelhouse/core/log";
import { Refusal } from "@wheelhouse/core/refusal";
import { z } from "zod";
import { type Caller, enterConversation, enterSpace, requireRole } from "./access.ts";

type Role = Parameters<typeof requireRole>[1];

const t = initTRPC.context<{ caller: Caller }>().create({ isDev: false });

export const router = t.router;

/** Gives a refusal its own code, puts zod's findings into words, and keeps the details of a fault in the log. */
export function toClientError(error: unknown): TRPCError {
  const cause = error instanceof TRPCError ? error.cause : error;
  if (cause instanceof Refusal) return new TRPCError({ code: cause.code, message: cause.message });
  if (cause instanceof z.ZodError) {
    const findings = cause.issues.map(({ code, path, message }) =>
      code === "custom" || message.endsWith(".") ? message : `${path.join(".")}: ${message}.`,
    );
    return new TRPCError({ code: "BAD_REQUEST", message: findings.join(" ") });
  }
  if (error instanceof TRPCError && error.code !== "INTERNAL_SERVER_ERROR") return error;
  log.error({ err: cause ?? error }, "A request failed");
  return new TRPCError({
    code: "INTERNAL_SERVER_ERROR",
    message: "The server could not do that. Try again; its log has the cause.",
  });
}

export const publicProcedure = t.procedure.use(async ({ next }) => {
  const result = await next();
  if (!result.ok) throw toClientError(result.error);
  return result;
});

export const id = z.string().regex(/^[\w-]{1,64}$/, "That is not an id.");

export const personProcedure = (role: Role) =>
  publicProcedure.use(async ({ ctx, next }) => next({ ctx: { person: requireRole(await ctx.caller(), role) } }));

export const spaceProcedure = (role: Role) =>
  publicProcedure
    .input(z.object({ spaceId: id }))
    .use(async ({ ctx, input, next }) => next({ ctx: await enterSpace(ctx.caller, input.spaceId, role) }));

export const conversationProcedure = (role: Role) =>
  publicProcedure
    .input(z.object({ conversationId: id }))
    .use(async ({ ctx, input, next }) =>
      next({ ctx: await enterConversation(ctx.caller, input.conversationId, role) }),
    );
