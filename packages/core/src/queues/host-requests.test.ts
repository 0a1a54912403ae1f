import { once } from "node:events";
import pg from "pg";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { startBus } from "../events/bus.ts";
import { answerHostRequests, defineHostRequest } from "./host-requests.ts";

const push = defineHostRequest("push", z.string(), 600);
const ping = defineHostRequest("ping", z.null());
await startBus();

// A host whose worker lives throughout.
const heartbeat = new pg.Client(process.env.DATABASE_URL);
await heartbeat.connect();
await heartbeat.query(`SELECT pg_advisory_lock(hashtextextended('worker', 0));
  INSERT INTO "WorkerProcess" (id, host, sandboxed, "aliveTo") VALUES ('worker', 'host', true, now() + '1 hour')`);
afterAll(() => heartbeat.end());
vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "Date"] });

function answer(handle) {
  const worker = answerHostRequests("host", [push.handler(handle), ping.handler(async () => {})]);
  onTestFinished(() => worker.close());
}

test("a request that no worker takes up is refused long before its time limit, and does not run later", async () => {
  const failure = push.ask("host", "lost").catch(({ message }) => message);
  await expect.poll(async () => (await heartbeat.query("SELECT FROM bullmq.job")).rowCount).toBe(1);
  vi.advanceTimersByTime(20_000);
  expect(await failure).toContain("lost this request");

  const handle = vi.fn();
  answer(handle);
  await push.ask("host", "again");
  expect(handle.mock.calls).toEqual([["again"]]);
});

test("a request that takes long is waited for while its worker is at it", async () => {
  const events = new EventTarget();
  answer(() => {
    events.dispatchEvent(new Event("begun"));
    return once(events, "done").then(() => "pushed");
  });
  const result = push.ask("host", "slow");
  await once(events, "begun");
  for (let seconds = 0; seconds < 60; seconds += 10) {
    vi.advanceTimersByTime(10_000);
    // Its answer comes after all that the worker has said so far.
    await ping.ask("host", null);
  }
  events.dispatchEvent(new Event("done"));
  expect(await result).toBe("pushed");
});
