import { isTRPCClientError, type TRPCClient } from "@trpc/client";
import type { AppRouter } from "../../server/router.ts";

export type Client = TRPCClient<AppRouter>;

/** The connection went before an answer came, so the request may or may not have taken effect. */
export const wentUnanswered = (error: unknown) => !(isTRPCClientError<AppRouter>(error) && error.data);
