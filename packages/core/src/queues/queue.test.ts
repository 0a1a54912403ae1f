import { query } from "@wheelhouse/testing/database";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { log } from "../log.ts";

const url = process.env.DATABASE_URL;
// As some hosted databases hand it out.
process.env.DATABASE_URL = `${url}&options=-c%20statement_timeout%3D1min`;
const { defineQueue } = await import("./queue.ts");

function work(queue, handle = async () => {}) {
  const done = [];
  const worker = queue.work("host", 2, (job) => handle(done.push(job)));
  onTestFinished(() => worker.close());
  return done;
}

test("jobs run once, also after a delay with a fraction, and none is kept however it ended", async () => {
  vi.spyOn(log, "error").mockImplementation(() => {});
  const queue = defineQueue("kept", z.string());
  const done = work(queue, () => Promise.reject(new Error("Failed")));
  await Promise.all([queue.add("host", "now"), queue.add("host", "later", 20.5), queue.add("host", 7)]);
  await expect.poll(() => query(url, "SELECT id FROM bullmq.job")).toEqual([]);
  expect(done.sort()).toEqual(["later", "now"]);
});

test("a job that the database refuses holds up none of those beside it", async () => {
  const queue = defineQueue("refused", z.string());
  const added = await Promise.allSettled(["\0", ..."abcdef"].map((job) => queue.add("host", job)));
  expect(added.map(({ status }) => status)).toEqual(["rejected", ...Array(6).fill("fulfilled")]);
  const done = work(queue);
  await expect.poll(() => done).toHaveLength(6);
});

test.each([
  ["at its start", "SCHEMA bullmq", "SCHEMA away", "bullmq"],
  ["later", "TABLE bullmq.job", "TABLE bullmq.away", "job"],
])("a queue that the database fails %s waits between attempts, and recovers", async (_, there, away, name) => {
  const queue = defineQueue(name, z.string());
  const warn = vi.spyOn(log, "warn").mockImplementation(() => {});
  await query(url, `ALTER ${there} RENAME TO away`);
  warn.mockClear();
  const done = work(queue);
  await expect(queue.add("host", "lost")).rejects.toThrow();
  await expect.poll(() => warn.mock.calls.length, { interval: 300 }).toBeGreaterThan(0);
  const attempts = warn.mock.calls.length;
  await query(url, `ALTER ${away} RENAME TO ${name}`);
  await queue.add("host", "again");
  await expect.poll(() => done).toEqual(["again"]);
  expect(attempts).toBeLessThan(20);
});
