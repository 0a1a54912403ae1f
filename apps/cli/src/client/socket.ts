import { createWSClient, type WebSocketClientOptions } from "@trpc/client";
import { WebSocket } from "ws";

/** A connection to the API as a token's owner, which reconnects by itself. `url` is the server's own address. */
export function openSocket(url: string, token: string, options: Partial<WebSocketClientOptions> = {}) {
  class SignedIn extends WebSocket {
    constructor(target: string) {
      super(target, { headers: { authorization: `Bearer ${token}` }, maxPayload: 0, handshakeTimeout: 10_000 });
    }
  }
  return createWSClient({
    url: `${url.replace(/^http/i, "ws")}/api/trpc`,
    WebSocket: SignedIn as unknown as typeof globalThis.WebSocket,
    retryDelayMs: () => 250,
    ...options,
  });
}
