import type { z } from "zod";
import { log } from "../log.ts";
import { type Consumer, openConsumer, openProducer, type Producer } from "./backend.ts";

/** Declares a queue, for both sides. Each worker host has its own, since only that host has the checkouts. */
export function defineQueue<Payload>(name: string, payload: z.ZodType<Payload>) {
  const producers = new Map<string, Promise<Producer>>();

  function producerFor(host: string): Promise<Producer> {
    let producer = producers.get(host);
    if (!producer) {
      producer = openProducer(`${name}-${host}`);
      producers.set(host, producer);
      producer.catch(() => producers.delete(host));
    }
    return producer;
  }

  return {
    async add(host: string, job: Payload, delayMs = 0): Promise<void> {
      // The Postgres backend refuses a fraction of a millisecond.
      const options = { delay: Math.ceil(delayMs), removeOnComplete: true, removeOnFail: true };
      await (await producerFor(host)).add(name, job, options);
    },
    work: (host: string, concurrency: number, handle: (job: Payload) => Promise<void>): Consumer =>
      openConsumer(`${name}-${host}`, concurrency, ({ data }) =>
        handle(payload.parse(data)).catch((err) => log.error({ err }, `A job of ${name} failed`)),
      ),
  };
}
