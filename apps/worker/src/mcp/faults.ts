import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SseError } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ErrorCode, McpError } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "@wheelhouse/core/refusal";
import { z } from "zod";

/** As the SDK reports a time limit. */
export const timedOut = (timeout: number) => new McpError(ErrorCode.RequestTimeout, "Timed out", { timeout });

const timeoutError = z.object({ code: z.literal(ErrorCode.RequestTimeout), data: z.object({ timeout: z.number() }) });

/** Servers use the SDK's codes for a time limit and a lost connection for errors of their own, so a code is no proof. */
export function silenceIn(error: unknown, client: Client): string | undefined {
  const late = timeoutError.safeParse(error).data;
  if (late) return `It did not answer in time (${late.data.timeout / 1000} s), so the call was cancelled.`;
  const isLost = error instanceof McpError && error.code === ErrorCode.ConnectionClosed && !client.transport;
  return isLost ? "It stopped before it answered." : undefined;
}

export const statusOf = (error: unknown): number =>
  error instanceof StreamableHTTPError || error instanceof SseError ? (error.code ?? 0) : 0;

export const isDenied = (error: unknown): boolean => [401, 403].includes(statusOf(error));

/** The protocol asks for 404. Its own example servers, which many copy, answer 400. */
export const isUnknownSession = (error: unknown): boolean =>
  statusOf(error) === 404 || (statusOf(error) === 400 && /session/i.test(messageOf(error)));

export function describe(error: unknown): string {
  if (error instanceof z.core.$ZodError) return "Its answer does not follow the protocol.";
  const status = statusOf(error);
  if (isDenied(error))
    return `It refused access with status ${status}. An admin can give it a header with a valid token.`;
  if (status > 0) return `It answered with status ${status}. ${messageOf(error)}`;
  // `fetch` keeps the reason in its cause.
  return messageOf(error instanceof TypeError ? (error.cause ?? error) : error);
}
