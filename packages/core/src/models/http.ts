import { Agent, type Dispatcher, EnvHttpProxyAgent } from "undici";
import type { Tap } from "./delta-tap.ts";

/** What became of one request, which decides whether it is billed. */
export type Exchange = {
  stallMs: number;
  /** When it went out. */
  sent?: number;
  status?: number;
  /** A success that is HTML, as from a chat application's front page or a sign-in proxy. */
  isWebPage?: boolean;
  lost?: Error;
  /** Sees a streamed answer before the SDK does. */
  openTap?(pass: Tap["write"]): Tap;
};

const exchanges = new WeakMap<AbortSignal, Exchange>();

/** The SDKs pass on nothing of a call but its signal, so the signal stands for it. */
export const watchExchange = (signal: AbortSignal, exchange: Exchange): void => void exchanges.set(signal, exchange);

// Long enough to span a tool call, so that the next step needs no new handshake.
const keepAlive = { keepAliveTimeout: 55_000 };
const direct = new Agent(keepAlive);
let proxied: Dispatcher | undefined;

function dispatcherFor({ hostname }: URL): Dispatcher {
  if (/^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname)) return direct;
  proxied ??= new EnvHttpProxyAgent(keepAlive);
  return proxied;
}

/**
 * `fetch` for providers, straight on undici's dispatcher: the real one copies the body into a stream and passes each
 * chunk of the answer through several more. It follows no redirect, which would carry the key to another address.
 */
export const providerFetch: typeof fetch = (input, init = {}) =>
  new Promise((resolve, reject) => {
    const url = new URL(String(input));
    const { signal } = init;
    signal?.throwIfAborted();
    const exchange = (signal && exchanges.get(signal)) ?? { stallMs: 30_000 };
    let request: Dispatcher.DispatchController | undefined;
    let sink: ReadableStreamDefaultController<Uint8Array> | undefined;

    const pass = (bytes: Uint8Array) => sink?.enqueue(bytes);
    let tap: Tap | undefined;

    // Erroring the stream would throw away what arrived and is not read yet. It ends short of its finish event.
    function endBody() {
      tap?.flush();
      sink?.close();
      sink = undefined;
    }

    function cancel(reason: Error) {
      endBody();
      request?.abort(reason);
      reject(reason);
    }
    signal?.addEventListener("abort", () => cancel(signal.reason), { once: true });

    dispatcherFor(url).dispatch(
      {
        origin: url.origin,
        path: url.pathname + url.search,
        method: init.method ?? "GET",
        headers: Object.fromEntries(new Headers(init.headers)),
        body: typeof init.body === "string" ? init.body : null,
        headersTimeout: exchange.stallMs,
        bodyTimeout: exchange.stallMs,
      },
      {
        onRequestStart(controller) {
          if (signal?.aborted) return controller.abort(signal.reason);
          request = controller;
          exchange.sent = Date.now();
        },
        onResponseStart(_, status, headers) {
          if (status < 200) return;
          exchange.status = status;
          exchange.isWebPage = status < 300 && String(headers["content-type"]).startsWith("text/html");
          const body = new ReadableStream<Uint8Array>({
            start(controller) {
              sink = controller;
            },
            cancel() {
              sink = undefined;
              cancel(new Error("The answer is no longer wanted"));
            },
          });
          if (status < 300) tap = exchange.openTap?.(pass);
          const pairs = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
          resolve(new Response(body, { status, headers: pairs }));
        },
        onResponseData: (_, chunk) => (tap ? tap.write(chunk) : pass(chunk)),
        onResponseEnd() {
          request = undefined;
          endBody();
        },
        onResponseError(_, error) {
          request = undefined;
          if (sink) exchange.lost = error;
          endBody();
          reject(error);
        },
      },
    );
  });
