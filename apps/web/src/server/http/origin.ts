import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { config } from "@wheelhouse/core/config";

const publicOrigin = new URL(config.url).origin;

export const foreignOrigin = `This request came from another site. If that site is this server, set WHEELHOUSE_URL to its address.`;

/**
 * Whether a browser made the request from one of our own pages; programs send no origin. Apart from the public address,
 * only `localhost` and IP addresses count, since any other name could be one that a stranger has pointed at this machine.
 */
export function isOwnOrigin({ origin, host }: Pick<IncomingHttpHeaders, "origin" | "host">): boolean {
  if (origin === undefined || origin === publicOrigin) return true;
  const url = URL.parse(origin);
  if (!url || url.host !== host) return false;
  return url.hostname === "localhost" || isIP(url.hostname.replace(/^\[|\]$/g, "")) !== 0;
}
