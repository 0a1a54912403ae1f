import { createPostgresBackend, type Job, Queue, Worker } from "bullmq";
import type { z } from "zod";
import { log } from "../log.ts";

const redis = process.env.REDIS_URL ? await import("../redis.ts") : undefined;

// A job is only a wake-up, which the reconciler repeats if it is lost, so it need not wait for the disk.
const postgres = { connectionString: process.env.DATABASE_URL, options: "-c synchronous_commit=off", max: 2 };

const warn = (err: Error) => log.warn({ err }, "A queue lost its connection");

type Producer = { add(...job: Parameters<Queue["add"]>): Promise<unknown>; close(): Promise<void> };
type Consumer = { close(): Promise<void> };

let sharedRedis: ReturnType<NonNullable<typeof redis>["openRedis"]> | undefined;

function openProducer(name: string): Producer {
  if (!redis) return new Queue(name, { connection: postgres }, createPostgresBackend).on("error", warn);
  sharedRedis ??= redis.openRedis({ maxRetriesPerRequest: 1 });
  return new Queue(name, { connection: sharedRedis }).on("error", warn);
}

function openConsumer(name: string, concurrency: number, handle: (job: Pick<Job, "data">) => Promise<void>): Consumer {
  // A job that a dead process held is not run again: the database says what is still due.
  const options = { concurrency, maxStalledCount: 0, runRetryDelay: 250 };
  return redis
    ? new Worker(name, handle, { ...options, connection: redis.openRedis({ maxRetriesPerRequest: null }) }).on(
        "error",
        warn,
      )
    : new Worker(name, handle, { ...options, connection: postgres }, createPostgresBackend).on("error", warn);
}

/** Declares a queue, for both sides. Each worker host has its own, since only that host has the checkouts. */
export function defineQueue<Payload>(name: string, payload: z.ZodType<Payload>) {
  const producers = new Map<string, Producer>();

  return {
    async add(host: string, job: Payload, delay = 0): Promise<void> {
      const producer = producers.get(host) ?? openProducer(`${name}-${host}`);
      producers.set(host, producer);
      try {
        await producer.add(name, job, { delay, removeOnComplete: true, removeOnFail: true });
      } catch (error) {
        // A queue that failed to connect stays failed, so the next job gets a new one.
        if (producers.get(host) === producer && producers.delete(host)) void producer.close().catch(warn);
        throw error;
      }
    },
    work: (host: string, concurrency: number, handle: (job: Payload) => Promise<void>): Consumer =>
      openConsumer(`${name}-${host}`, concurrency, ({ data }) =>
        handle(payload.parse(data)).catch((err) => log.error({ err }, `A job of ${name} failed`)),
      ),
  };
}
