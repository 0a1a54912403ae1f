import { Redis, type RedisOptions } from "ioredis";
import { log } from "./log.ts";

type Options = Pick<RedisOptions, "lazyConnect" | "maxRetriesPerRequest" | "retryStrategy">;

/** A connection to `REDIS_URL`. Redis holds nothing that Postgres cannot give again. */
export const openRedis = (options: Options): Redis =>
  new Redis(process.env.REDIS_URL ?? "", { retryStrategy: () => 500, ...options }).on("error", (err) =>
    log.warn({ err }, "Redis cannot be reached"),
  );
