import type { LanguageModelV3 } from "@ai-sdk/provider";
import { log } from "../log.ts";
import { messageOf, Refusal } from "../refusal.ts";
import { type Route, routeOf } from "./catalogue.ts";
import type { Connection, WireName } from "./connections.ts";
import { tapDeltas } from "./delta-tap.ts";
import { failureOf } from "./failure.ts";
import { type Exchange, providerFetch, watchExchange } from "./http.ts";
import { withImages } from "./images.ts";
import { type Progress, readReply } from "./reply-stream.ts";
import type { CallResult, Delta, Model, ModelRequest } from "./types.ts";
import type { Wire } from "./wires/wire.ts";

export type CallOptions = {
  /** Whose blobs the images are. */
  spaceId: string;
  /** The same for all requests that extend one another. */
  cacheKey: string;
  /** Reasoning included. */
  maxOutputTokens: number;
  signal?: AbortSignal;
  onDelta?: (delta: Delta) => void;
  /** How long the provider may stay silent. */
  stallMs?: number;
};

const wires: Record<WireName, () => Promise<{ wire: Wire }>> = {
  anthropic: () => import("./wires/anthropic.ts"),
  responses: () => import("./wires/responses.ts"),
  chat: () => import("./wires/chat.ts"),
  gemini: () => import("./wires/gemini.ts"),
};

// Kept, since a new client compiles its schemas again.
const clients = new WeakMap<Connection, Map<string, LanguageModelV3>>();

function clientFor(wire: Wire, route: Route): LanguageModelV3 {
  const { connection, id } = route;
  const byId = clients.get(connection) ?? new Map<string, LanguageModelV3>();
  // With no key at all, an SDK would send the one in the environment to this address.
  const client =
    byId.get(id) ??
    wire.open(route, { baseURL: connection.baseUrl, apiKey: connection.key() ?? "", fetch: providerFetch });
  clients.set(connection, byId.set(id, client));
  return client;
}

/** A call that went wrong before any provider was involved. */
function neverSent(error: unknown): CallResult {
  const expected = error instanceof Refusal;
  if (!expected) log.error({ err: error }, "Could not prepare a model call");
  const message = expected ? error.message : `Could not prepare the model call: ${messageOf(error)}`;
  return { parts: [], unbilled: true, finish: "failed", failure: { kind: expected ? "fatal" : "transient", message } };
}

function resultOf(progress: Progress, exchange: Exchange, connection: Connection, aborted: boolean): CallResult {
  const { finish, usage, error, badFinish } = progress;
  const parts = progress.parts.filter((part) => part.type === "tool-call" || part.text || part.metadata);
  if (finish && !error) return { parts, finish, ...(usage && { usage }) };

  const refusedInStream = error && !progress.began && !exchange.lost && !aborted && exchange.status;
  const unbilled = !exchange.sent || (exchange.status ?? 0) >= 300 || Boolean(refusedInStream);
  // No model that hides its reasoning writes 500 tokens a second, and what the quicker ones wrote has arrived.
  const outputAtMost = Math.max(
    Math.ceil((Date.now() - (exchange.sent ?? 0)) / 2),
    Buffer.byteLength(JSON.stringify(parts)),
  );
  const cutOff = {
    parts: parts.filter((part) => part.type !== "tool-call" || typeof part.input !== "string"),
    ...(usage ? { usage } : unbilled ? { unbilled: true as const } : { outputAtMost }),
  };
  if (aborted) return { ...cutOff, finish: "aborted" };
  const cause = exchange.lost ?? error ?? new Error(badFinish ?? "the stream ended before the reply did");
  return { ...cutOff, finish: "failed", failure: failureOf(cause, connection, Boolean(exchange.sent)) };
}

/** `callModel` for a provider that need not be saved. */
export async function callRoute(route: Route, request: ModelRequest, options: CallOptions): Promise<CallResult> {
  const { spaceId, cacheKey, maxOutputTokens, signal, onDelta } = options;
  // Some models think in silence.
  const exchange: Exchange = { stallMs: options.stallMs ?? (request.ultrathink ? 900_000 : 300_000) };
  const progress: Progress = { parts: [] };
  const ending = new AbortController();
  const end = () => ending.abort();
  watchExchange(ending.signal, exchange);
  signal?.addEventListener("abort", end);
  try {
    const [{ wire }, messages] = await Promise.all([
      wires[route.connection.wire](),
      withImages(spaceId, request.messages),
    ]);
    exchange.openTap = (pass) => tapDeltas(wire.readPieces, (delta) => ending.signal.aborted || onDelta?.(delta), pass);
    const client = clientFor(wire, route);
    const call = { ...route, ...request, messages, cacheKey, maxOutputTokens };
    try {
      signal?.throwIfAborted();
      const { stream } = await client.doStream({ ...wire.options(call), abortSignal: ending.signal });
      await readReply(stream, progress);
    } catch (error) {
      progress.error ??= error;
      end();
    }
    const result = resultOf(progress, exchange, route.connection, Boolean(signal?.aborted));
    return wire.review?.(call, result) ?? result;
  } catch (error) {
    return neverSent(error);
  } finally {
    signal?.removeEventListener("abort", end);
  }
}

/** Makes one streamed call. It never throws and never retries. */
export async function callModel(model: Model, request: ModelRequest, options: CallOptions): Promise<CallResult> {
  try {
    if (model.scripted) return await (await import("./demo/play.ts")).playDemo(request, options);
    return await callRoute(await routeOf(model), request, options);
  } catch (error) {
    return neverSent(error);
  }
}
