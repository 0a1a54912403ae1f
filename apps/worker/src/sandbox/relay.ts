import { createServer, type IncomingMessage, request, type Server, type ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import type { Target } from "@wheelhouse/core/sandbox/target";

/** A connection to the target itself or, with `proxyHeaders`, to the next proxy on the way. */
type Hop = { socket: Duplex; proxyHeaders?: Record<string, string> };
export type Route = Hop | { status: 403 | 502; reason: string } | "hang up";
type Router = (target: Target) => Promise<Route>;

export const targetOf = (url: URL): Target => ({
  host: url.hostname,
  port: Number(url.port || (url.protocol === "https:" ? 443 : 80)),
});

/** An HTTP proxy that leaves the choice of the way to `route`. One runs in the sandbox and one in the worker. */
export function createRelay(route: Router): Server {
  return createServer({ requestTimeout: 0 }, (incoming, response) => {
    forward(incoming, response, route).catch(() => response.destroy());
  }).on("connect", (incoming: IncomingMessage, client: Duplex, head: Buffer) => {
    client.on("error", () => client.destroy());
    tunnel(incoming, client, head, route).catch(() => client.destroy());
  });
}

async function forward(incoming: IncomingMessage, response: ServerResponse, route: Router) {
  const url = new URL(incoming.url ?? "");
  const way = await route(targetOf(url));
  if (way === "hang up") return void response.destroy();
  if ("status" in way) return void response.writeHead(way.status).end(`${way.reason}\n`);
  if (incoming.socket.destroyed) return void way.socket.destroy();
  response.on("close", () => way.socket.destroy());

  const { "proxy-authorization": _, "proxy-connection": __, ...headers } = incoming.headers;
  const outgoing = request({
    createConnection: () => way.socket,
    method: incoming.method,
    path: way.proxyHeaders ? url.href : url.pathname + url.search,
    headers: { ...headers, ...way.proxyHeaders, host: url.host, connection: "close" },
  });
  outgoing.on("error", () => response.destroy());
  const answer = await new Promise<IncomingMessage>((resolve) => incoming.pipe(outgoing.on("response", resolve)));
  answer.on("error", () => response.destroy());
  answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
}

async function tunnel(incoming: IncomingMessage, client: Duplex, head: Buffer, route: Router) {
  const target = targetOf(new URL(`http://${incoming.url}`));
  const way = await route(target);
  if (way === "hang up") return void client.destroy();
  if ("status" in way) return void client.end(`HTTP/1.1 ${way.status} Refused\r\n\r\n${way.reason}\n`);
  if (way.proxyHeaders) {
    const authority = `${target.host}:${target.port}`;
    const headers = Object.entries({ host: authority, ...way.proxyHeaders }).map((header) => header.join(": "));
    way.socket.write([`CONNECT ${authority} HTTP/1.1`, ...headers, "\r\n"].join("\r\n"));
  } else {
    client.write("HTTP/1.1 200 Connected\r\n\r\n");
  }
  way.socket.write(head);
  splice(client, way.socket);
}

export function splice(one: Duplex, other: Duplex): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    if (from.destroyed) to.destroy();
    from.on("error", () => to.destroy());
    from.on("close", () => to.end(() => to.destroy()));
    from.pipe(to);
  }
}
