import { randomUUID } from "node:crypto";
import { z } from "zod";
import { defineChannel } from "../events/bus.ts";
import { log } from "../log.ts";
import { messageOf, Refusal } from "../refusal.ts";
import { liveProcesses } from "./hosts.ts";
import { defineQueue } from "./queue.ts";

type Answer = { id: string } & ({ output: unknown } | { error: string; code: Refusal["code"] });

const queue = defineQueue(
  "requests",
  z.object({ id: z.string(), name: z.string(), input: z.string(), expiresAt: z.number() }),
);
const answers = defineChannel<Answer>("answers");
const asked = new Map<string, (answer: Answer) => void>();
answers.listen((answer) => asked.get(answer.id)?.(answer));

const watchMs = 2000;

export type HostHandler = { name: string; handle(input: unknown): Promise<unknown> };

/** Declares something that needs a host's disk: web asks, and that host's worker answers, never behind runs. */
export function defineHostRequest<Input, Output>(name: string, input: z.ZodType<Input>, timeoutSeconds = 30) {
  return {
    async ask(host: string, value: Input): Promise<Output> {
      const workers = await liveProcesses(host);
      if (workers.length === 0) {
        throw new Refusal(`The worker on ${host} is not running. Start it and try again.`, "SERVICE_UNAVAILABLE");
      }
      const id = randomUUID();
      let timer: NodeJS.Timeout | undefined;
      let watch: NodeJS.Timeout | undefined;
      try {
        const answer = await new Promise<Answer>((resolve, reject) => {
          const late = `The worker on ${host} did not answer within ${timeoutSeconds} s.`;
          timer = setTimeout(() => reject(new Refusal(late, "SERVICE_UNAVAILABLE")), timeoutSeconds * 1000);
          // A job dies with its worker, and some time limits are minutes long.
          watch = setInterval(async () => {
            const now = await liveProcesses(host).catch(() => workers);
            if (workers.some((worker) => now.includes(worker))) return;
            const lost = `The worker on ${host} stopped before it answered. Check what took effect, then try again.`;
            reject(new Refusal(lost, "SERVICE_UNAVAILABLE"));
          }, watchMs);
          asked.set(id, resolve);
          // As text, since the queue's jsonb rejects \u0000.
          const job = { id, name, input: JSON.stringify(value), expiresAt: Date.now() + timeoutSeconds * 1000 };
          queue.add(host, job).catch(reject);
        });
        if ("error" in answer) throw new Refusal(answer.error, answer.code);
        return answer.output as Output;
      } finally {
        clearTimeout(timer);
        clearInterval(watch);
        asked.delete(id);
      }
    },
    handler: (handle: (value: Input) => Promise<Output>): HostHandler => ({
      name,
      handle: (value) => handle(input.parse(value)),
    }),
  };
}

export function answerHostRequests(host: string, handlers: HostHandler[]) {
  return queue.work(host, 32, async ({ id, name, input, expiresAt }) => {
    if (Date.now() > expiresAt) return;
    try {
      const handler = handlers.find((each) => each.name === name);
      if (!handler) throw new Refusal(`The worker on ${host} is too old for this. Upgrade it.`);
      await answers.publish({ id, output: await handler.handle(JSON.parse(input)) });
    } catch (err) {
      if (!(err instanceof Refusal)) log.error({ err }, `The request ${name} failed`);
      await answers.publish({ id, error: messageOf(err), code: err instanceof Refusal ? err.code : "BAD_REQUEST" });
    }
  });
}
