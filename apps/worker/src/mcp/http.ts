import { once } from "node:events";
import { request } from "node:http";
import { isIP, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { StoredConfig } from "@wheelhouse/core/mcp/config";
import { Refusal } from "@wheelhouse/core/refusal";
import { isAllowed } from "@wheelhouse/core/sandbox/hosts";
import { isLoopback, type Target } from "@wheelhouse/core/sandbox/target";
import { Agent, buildConnector, fetch } from "undici";
import { routeOut } from "../sandbox/egress.ts";
import { readHostSettings } from "../sandbox/host-settings.ts";
import { targetOf } from "../sandbox/relay.ts";
import { type Link, messageBytesAtMost } from "./link.ts";

const farewellMs = 1000;

/** Takes the sandbox's way out, with its check for private addresses and the host's own proxy. */
async function socketTo(target: Target, allowedHosts: string[]): Promise<Socket> {
  const way = await routeOut(target, allowedHosts, readHostSettings());
  if (way === "hang up" || "status" in way) throw new Refusal(way === "hang up" ? "It hung up." : way.reason);
  const socket = way.socket as Socket;
  if (!way.proxyHeaders) return socket;
  const host = `${target.host}:${target.port}`;
  const headers = { host, ...way.proxyHeaders };
  const tunnel = request({ createConnection: () => socket, method: "CONNECT", path: host, headers }).end();
  const [{ statusCode }] = await once(tunnel, "connect");
  if (statusCode === 200) return socket;
  socket.destroy();
  throw new Refusal(`The worker's proxy refused ${host} with status ${statusCode}.`);
}

function addressOf(text: string): URL {
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url) throw new Refusal("Its address is not one such as https://example.com/mcp.");
  if (url.username || url.password) throw new Refusal("Move the login from its address to an Authorization header.");
  return url;
}

export function linkByHttp(config: StoredConfig & { type: "http" }, spaceHosts: string[]): Link {
  const url = addressOf(config.url);
  const target = targetOf(url);
  // Listing an address would open it even if private, and only an owner may open the server's own machine.
  const isName = !isLoopback(target.host) && !isIP(target.host.replace(/^\[|\]$/g, ""));
  const allowedHosts = isName || config.byOwner ? [...spaceHosts, `${target.host}:${target.port}`] : spaceHosts;
  if (!isAllowed(allowedHosts, target)) {
    throw new Refusal(`${url.host} is not among this space's allowed hosts. Add it in the sandbox's settings.`);
  }
  const secure = buildConnector({});
  const dispatcher = new Agent({
    // Each request has our own time limit.
    headersTimeout: 0,
    bodyTimeout: 0,
    maxResponseSize: messageBytesAtMost,
    connect: (options, done) =>
      socketTo(target, allowedHosts).then(
        (httpSocket) => (url.protocol === "https:" ? secure({ ...options, httpSocket }, done) : done(null, httpSocket)),
        (error: Error) => done(error, null),
      ),
  });
  // The SDK follows redirects, and an HTTP+SSE endpoint, only within the origin, so the headers go nowhere else.
  const options = {
    requestInit: { headers: config.headers },
    fetch: ((input, init) => fetch(input, { ...(init as object), dispatcher })) as FetchLike,
  };
  const transport = new StreamableHTTPClientTransport(url, options);
  const olderTransport = new SSEClientTransport(url, options);
  return {
    transport,
    olderTransport,
    clues: () => "",
    async close() {
      await Promise.race([transport.terminateSession().catch(() => {}), sleep(farewellMs)]);
      await Promise.all([transport.close(), olderTransport.close()]);
      await dispatcher.destroy();
    },
  };
}
