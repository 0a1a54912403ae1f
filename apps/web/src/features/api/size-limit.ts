import { TRPCClientError, type TRPCLink } from "@trpc/client";
import { observable } from "@trpc/server/observable";
import { limits, requestTooLarge } from "@wheelhouse/core/limits";
import type { AppRouter } from "../../server/router.ts";

const refusal = { code: -32013, message: requestTooLarge, data: { code: "PAYLOAD_TOO_LARGE", httpStatus: 413 } };

/** The server cannot answer a request that is too large to read: it closes the socket, with all else that is on it. */
export const sizeLimitLink: TRPCLink<AppRouter> =
  () =>
  ({ op, next }) =>
    // The whole operation is a little longer than the message that is made of it.
    new Blob([JSON.stringify(op)]).size > limits.requestBytes
      ? observable((observer) => observer.error(TRPCClientError.from({ error: refusal })))
      : next(op);
