import { createPostgresBackend, Queue, Worker } from "bullmq";
import type { z } from "zod";
import { log } from "../log.ts";

// A job is only a wake-up, which the reconciler repeats if it is lost, so it need not wait for the disk.
const connection = () => ({
  connectionString: process.env.DATABASE_URL,
  options: "-c synchronous_commit=off",
  max: 3,
});

const warn = (err: Error) => log.warn({ err }, "A queue lost its connection");

/** Declares a queue, for both sides. Each worker host has its own, since only that host has the checkouts. */
export function defineQueue<Payload>(name: string, payload: z.ZodType<Payload>) {
  const open = (host: string) =>
    new Queue(`${name}-${host}`, { connection: connection() }, createPostgresBackend).on("error", warn);
  const queues = new Map<string, ReturnType<typeof open>>();

  return {
    async add(host: string, job: Payload, delay = 0): Promise<void> {
      const queue = queues.get(host) ?? open(host);
      queues.set(host, queue);
      try {
        await queue.add(name, job, { delay, removeOnComplete: true, removeOnFail: true });
      } catch (error) {
        // A queue that failed to connect stays failed, so the next job gets a new one.
        queues.delete(host);
        void queue.close().catch(warn);
        throw error;
      }
    },
    work(host: string, concurrency: number, handle: (job: Payload) => Promise<void>) {
      return new Worker(
        `${name}-${host}`,
        (job) => handle(payload.parse(job.data)),
        // A job that a dead process held is not run again: the database says what is still due.
        { connection: connection(), concurrency, maxStalledCount: 0 },
        createPostgresBackend,
      )
        .on("error", warn)
        .on("failed", (_job, err) => log.error({ err }, `A job of ${name} failed`));
    },
  };
}
