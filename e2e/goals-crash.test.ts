import { readdir } from "node:fs/promises";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { byRun, write } from "./support/goals.ts";
import { startRig } from "./support/rig.ts";

const { mock, stack, newSpace } = await startRig({ ownCluster: true });

const runs = 50;
const usage = { input: 1000, output: 100 };
/** Micro-dollars, at $3 and $15 a million. */
const callCost = 4500;
const budget = 50;

// Each kill comes some milliseconds after a request: in the call, in a tool, in the verify command or between them.
const kills = fc.sample(
  fc.record({
    target: fc.constantFrom("worker", "web", "all"),
    requests: fc.integer({ min: 1, max: 4 }),
    delay: fc.nat(80),
  }),
  { seed: 5, numRuns: 20, unbiased: true },
);

test("a goal of 50 runs ends correctly through 20 kills of worker, web and Postgres", {
  timeout: 300_000,
}, async () => {
  const conversation = await newSpace();
  const { conversationId, checkout } = conversation;
  const script = byRun((run, { toolResults }) => {
    const step = { ...write(`steps/${run}`), usage };
    return toolResults.some(({ failed }) => !failed) ? [{ text: "That is one more.", usage, chunkMs: 3 }] : [step];
  });

  // From each kill to the restart the model holds its answers, or a goal would finish while web alone is down.
  let onRequest = () => {};
  let restarted = Promise.resolve();
  mock.respond(async (request) => {
    await restarted;
    onRequest();
    return script(request);
  });
  const sent = conversation.cli(`/goal fifty steps --max ${runs} --budget ${budget} --verify "test -e steps/${runs}"`);
  for (const { target, requests, delay } of kills) {
    let left = requests;
    await new Promise((resolve) => {
      onRequest = () => --left === 0 && setTimeout(resolve, delay);
    });
    restarted = stack.kill(target).then(stack.restart);
    await restarted;
  }
  expect(await sent).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^Done: fifty steps/) });

  const titles = Array.from({ length: runs }, (_, index) => `Goal, run ${index + 1}`);
  expect((await conversation.all("note")).map(({ title }) => title)).toEqual(titles);
  expect((await conversation.all("end")).map(({ outcome }) => outcome)).toEqual(titles.map(() => "done"));
  expect(await readdir(join(checkout, "steps"))).toHaveLength(runs);

  const calls = await stack.sql(`SELECT settled, cost::int FROM "ModelCall" WHERE "conversationId" = $1`, [
    conversationId,
  ]);
  const settled = calls.filter((call) => call.settled);
  const cutOff = calls.filter((call) => !call.settled);
  expect(settled.map(({ cost }) => cost)).toEqual((await conversation.all("reply")).map(() => callCost));
  expect(settled.length).toBeLessThanOrEqual(mock.served.length);
  expect(calls.length).toBeGreaterThanOrEqual(mock.requests.length);
  expect(cutOff.length).toBeLessThanOrEqual(kills.filter(({ target }) => target !== "web").length);
  for (const { cost } of cutOff) expect(cost).toBeGreaterThan(callCost);

  const total = calls.reduce((sum, { cost }) => sum + cost, 0);
  expect(await stack.sql(`SELECT used::int FROM "Spend"`)).toEqual([{ used: total }, { used: total }, { used: total }]);
  expect(await conversation.all("receipt")).toMatchObject([{ result: "done", runs, cost: total }]);
  expect(total).toBeLessThanOrEqual(budget * 1e6);
});
