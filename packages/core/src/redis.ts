import { isIP } from "node:net";
import { Redis, type RedisOptions } from "ioredis";
import { log } from "./log.ts";

type Options = Pick<RedisOptions, "lazyConnect" | "maxRetriesPerRequest" | "retryStrategy">;

/** A connection to `REDIS_URL`. Redis holds nothing that Postgres cannot give again. */
export function openRedis(options: Options): Redis {
  const address = process.env.REDIS_URL ?? "";
  const url = URL.parse(address);
  // The error of ioredis would quote the password.
  if (!url && address.includes("://")) {
    throw new Error("REDIS_URL is not valid. In its password, write # as %23, / as %2F, ? as %3F and % as %25.");
  }
  // ioredis does not name the host in its handshake, and services that share an address route by that name.
  const isNamed = url?.protocol === "rediss:" && !isIP(url.hostname.replace(/^\[|\]$/g, ""));
  const tls = isNamed ? { servername: url.hostname } : undefined;
  return new Redis(address, { retryStrategy: () => 500, tls, ...options }).on("error", (err) =>
    log.warn({ err }, "Redis cannot be reached"),
  );
}
