import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import { ErrorCode, ListRootsRequestSchema, McpError } from "@modelcontextprotocol/sdk/types.js";
import { mcpLimits, unsealConfig } from "@wheelhouse/core/mcp/config";
import type { Server } from "@wheelhouse/core/mcp/requests";
import { messageOf, Refusal } from "@wheelhouse/core/refusal";
import type { Space } from "@wheelhouse/core/spaces/space";
import { variablesOf } from "@wheelhouse/core/spaces/variables";
import { oneLine } from "@wheelhouse/core/text";
import { z } from "zod";
import manifest from "../../package.json" with { type: "json" };
import { redact } from "../tools/redact.ts";
import { launch, type Project } from "./launch.ts";
import { secretsIn } from "./settings.ts";

export type Connection = {
  /** The server's own time limit for a tool call. */
  timeoutSeconds: number;
  /** Takes this server's secrets out of a text. */
  hide(text: string): string;
  /** Makes requests. A failure comes as a `Refusal` that names the server and holds no secret. */
  ask<T>(options: RequestOptions, work: (client: Client, options: RequestOptions) => Promise<T>): Promise<T>;
  isOpen(): boolean;
  close(): Promise<void>;
};

const isLost = (error: unknown) => error instanceof McpError && error.code === ErrorCode.ConnectionClosed;
const isLate = (error: unknown): error is McpError & { code: ErrorCode.RequestTimeout } =>
  error instanceof McpError && error.code === ErrorCode.RequestTimeout;

function describe(error: unknown, { signal, timeout = 0 }: RequestOptions): string {
  if (signal?.aborted) return "The call was cancelled, because the turn was stopped.";
  if (isLate(error)) {
    const { maxTotalTimeout = timeout } = (error.data ?? {}) as RequestOptions;
    return `It did not answer in time (${maxTotalTimeout / 1000} s), so the call was cancelled.`;
  }
  if (isLost(error)) return "It stopped before it answered.";
  if (error instanceof z.core.$ZodError) return "Its answer does not follow the protocol.";
  if (error instanceof StreamableHTTPError && [401, 403].includes(error.code ?? 0)) {
    return `It refused access with status ${error.code}. An admin can give it a header with a valid token.`;
  }
  if (error instanceof StreamableHTTPError) {
    return `It did not answer as a streamable HTTP server (status ${error.code}). ${error.message}`;
  }
  // `fetch` keeps the reason in its cause.
  return messageOf(error instanceof TypeError ? (error.cause ?? error) : error);
}

/** A broken HTTP stream fails no request by itself, so after any fault a ping decides whether the server is still there. */
function closeWhenDead(client: Client): void {
  let checking = false;
  client.onerror = async () => {
    if (checking) return;
    checking = true;
    // An answer in the protocol's own terms, even an error, shows that it lives.
    await client.ping({ timeout: 10_000 }).catch((error) => (error instanceof McpError ? undefined : client.close()));
    checking = false;
  };
}

export async function connect(
  space: Space,
  server: Server,
  project?: Project,
  signal?: AbortSignal,
): Promise<Connection> {
  const config = unsealConfig(server.sealedConfig);
  // A plugin's settings are as public as its repository; its secrets come from the space's variables.
  const secrets = [...Object.values(variablesOf(space)), ...(server.plugin ? [] : secretsIn(config))];
  const hide = (text: string) => redact(text, secrets);
  function failure(reason: string, clues = "") {
    // Hidden before it is cut, or half a secret would stay.
    const lastLines = hide(clues).replaceAll("\0", "").slice(-1000);
    return new Refusal(`The MCP server ${server.name} failed. ${oneLine(hide(reason), 1000)}\n${lastLines}`.trim());
  }

  const link = await launch(space, server, config, project).catch((error) => {
    throw failure(messageOf(error));
  });
  const { root } = link;
  const client = new Client(
    { name: "wheelhouse", version: manifest.version },
    { capabilities: root ? { roots: {} } : {} },
  );
  if (root) client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(root).href }] }));

  const ask: Connection["ask"] = async (options, work) => {
    // The SDK never stops listening to a signal, and would cancel requests that were answered long ago.
    const own = new AbortController();
    const abort = () => own.abort();
    if (options.signal?.aborted) abort();
    options.signal?.addEventListener("abort", abort);
    try {
      return await work(client, { ...options, signal: own.signal });
    } catch (error) {
      const isSilent = isLost(error) || (isLate(error) && !own.signal.aborted);
      // Such as for a session that the server has forgotten: the next call opens another.
      if (error instanceof StreamableHTTPError) await client.close();
      throw failure(describe(error, options), isSilent ? link.clues() : "");
    } finally {
      options.signal?.removeEventListener("abort", abort);
    }
  };
  try {
    await ask({ signal, timeout: mcpLimits.startSeconds * 1000 }, (_, options) =>
      client.connect(link.transport, options),
    );
  } catch (error) {
    await link.close();
    throw error;
  }
  closeWhenDead(client);
  return { timeoutSeconds: config.timeoutSeconds, hide, ask, isOpen: () => !!client.transport, close: link.close };
}
