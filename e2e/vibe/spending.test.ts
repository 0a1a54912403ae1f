import { expect, test } from "vitest";
import { gate, startRig } from "../support/rig.ts";
import { call, cast, done, spawn, together, wait, waitForAll, withCrew, workerOf } from "./support.ts";

const { mock, stack, owner, newSpace } = await startRig({ wire: "chat" });

/** In dollars for a million tokens. A call of `dear` costs up to $0.30. */
const prices = { cheap: { input: 1, output: 2, cacheRead: 0.1 }, dear: { input: 0.01, output: 30, cacheRead: 0.001 } };
const models = Object.entries(prices).map(([id, price]) => ({ id, price, window: 200_000, maxOutput: 9_990 }));
await owner.api.model.saveProvider.mutate({
  id: "mock",
  kind: "compatible",
  baseUrl: `${mock.url}/v1`,
  key: mock.key,
  models,
});

async function open() {
  const c = withCrew(stack, await newSpace());
  await owner.api.space.update.mutate({ spaceId: c.spaceId, model: "mock/cheap" });
  await owner.api.worker.setTiers.mutate({ spaceId: c.spaceId, fast: null, good: "mock/dear" });
  return c;
}

/** In micro-dollars, from the mock's own records. */
const servedCost = () =>
  mock.served.reduce((sum, { model, input, cacheRead, output }) => {
    const price = prices[model];
    return sum + (input - cacheRead) * price.input + cacheRead * price.cacheRead + output * price.output;
  }, 0);

test("P24: of eight workers that each want $0.30 under a goal's $1, three start, and the goal stops at its cap", async () => {
  const c = await open();
  const names = [..."abcdefgh"];
  const { hold, open: finish } = gate();
  const work = [{ text: "All done.", hold, usage: { output: 9_990 } }];
  mock.respond(
    cast({
      conductor: [
        together(...names.map((name) => spawn(name)), call("goal_done", { summary: "Sure." }), wait),
        waitForAll,
      ],
      ...Object.fromEntries(names.map((name) => [name, work])),
    }),
  );
  await c.say("/vibe");
  await c.submit("/goal --budget 1 Do eight things");
  const count = async (status) => Object.values(await c.statuses()).filter((each) => each === status).length;
  await expect.poll(() => count("failed")).toBe(5);
  await expect.poll(() => mock.requests.filter(workerOf)).toHaveLength(3);
  finish();
  await expect.poll(c.active).toBe(0);

  expect([mock.requests.filter(workerOf).length, await count("merged")]).toEqual([3, 3]);
  expect(servedCost()).toBeLessThan(1e6);
  expect((await c.state()).goals).toMatchObject([
    { standing: { status: "paused", reason: "cost-cap" }, claimed: false },
  ]);
  expect(await c.all("receipt")).toEqual([]);
});
