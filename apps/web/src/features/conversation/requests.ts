import { isTRPCClientError, type TRPCClient } from "@trpc/client";
import type { AppRouter } from "../../server/router.ts";

export type Client = TRPCClient<AppRouter>;

/** The connection went before an answer came, so the request may or may not have taken effect. */
export const wentUnanswered = (error: unknown) => !(isTRPCClientError<AppRouter>(error) && error.data);

/** An idempotency key. `crypto.randomUUID` is missing on pages served over plain http. */
export const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");
