import { setTimeout as sleep } from "node:timers/promises";
import { type Call, parseRequest, sendingTimes } from "../harness/mock-model.ts";
import { filePath, fileText, messageText } from "../harness/samples.ts";
import { type Server, type Start, withServer } from "../harness/server.ts";
import { percentile, range, repeat, timed } from "../harness/timing.ts";
import { runTurn, runTurns, type Turn } from "../harness/turns.ts";
import type { Figures, Row } from "./rows.ts";

type Scenario = { name: string; rows: Row[]; run(start: Start): Promise<Figures> };

const restMs = 100;

/** No figure counts unless the side did all of the work. */
function expectCount(what: string, actual: number, expected: number): void {
  if (actual !== expected) throw new Error(`Expected ${expected} ${what}, and got ${actual}.`);
}

const warmUp = (server: Server) => repeat(5, () => runTurn(server, { tokens: 5 }));
const warmUpStreaming = (server: Server) => runTurn(server, { tokens: 1000, perSecond: 1000 });

/** A scenario of one row, on a fresh server that has been warmed up. */
const single = (row: Row, measure: (server: Server) => Promise<number>): Scenario => ({
  name: row,
  rows: [row],
  run: (start) =>
    withServer(start, async (server) => {
      await warmUp(server);
      return { [row]: await measure(server) };
    }),
});

async function firstToken(server: Server, samples: number, id?: string): Promise<number> {
  return percentile(await repeat(samples, async () => (await runTurn(server, {}, { id, restMs })).firstTokenMs), 50);
}

async function firstTokenAfterHistory(server: Server): Promise<number> {
  const id = await server.seed(2000);
  await repeat(2, () => runTurn(server, {}, { id }));
  const figure = await firstToken(server, 20, id);
  const [request] = (await runTurn(server, {}, { id })).script.requests;
  const arrived = range(2000).filter((index) => request?.body.includes(messageText(index)));
  expectCount("seeded messages at the model", arrived.length, 2000);
  return figure;
}

/** `outputs` are what the warm-up's calls must give the model, which shows that the tool really runs. */
async function step(server: Server, calls: Call[], warmUpCalls: Call[], outputs: string[]): Promise<number> {
  const last = (await runTurn(server, { calls: warmUpCalls })).script.requests.at(-1);
  expectCount("tool outputs", outputs.filter((output) => last?.body.includes(output)).length, outputs.length);
  const loops = await repeat(2, async () => (await runTurn(server, { calls })).script.requests);
  const gaps = loops.flatMap((requests) =>
    requests.slice(1).map(({ arrivedAt }, index) => arrivedAt - Number(requests[index]?.answeredAt)),
  );
  return percentile(gaps, 50);
}

function readStep(server: Server): Promise<number> {
  const calls = range(50).map((index) => server.tools.read(filePath(index)));
  const firstLines = range(10).flatMap((index) => fileText(index).split("\n", 1));
  return step(server, calls, calls.slice(0, 10), firstLines);
}

function shellStep(server: Server): Promise<number> {
  const calls = range(50).map(() => server.tools.shell("true"));
  const sums = range(10).map((index) => server.tools.shell(`echo sum-$((${index} + 100))`));
  return step(
    server,
    calls,
    sums,
    range(10).map((index) => `sum-${index + 100}`),
  );
}

/** From the model's sending of a token to its arrival, for every token at every watcher. */
function lags(turns: Turn[], expected: number): number[] {
  const arrivals = turns.flatMap((turn) => turn.arrivals);
  const all = arrivals.flatMap(({ at, text }) => sendingTimes(text).map((sentAt) => at - sentAt));
  expectCount("tokens at the watchers", all.length, expected);
  return all;
}

async function watchersLag(server: Server): Promise<number> {
  const [watchers, tokens] = [500, 250];
  await warmUpStreaming(server);
  const turn = await runTurn(server, { tokens }, { watchers, restMs: 1000 });
  return percentile(lags([turn], watchers * tokens), 95);
}

async function open(server: Server): Promise<number> {
  const id = await server.seed(10_000);
  expectCount("messages", await server.readAll(id), 10_000);
  return percentile(await repeat(8, () => timed(() => server.readAll(id))), 50);
}

async function fixedPrompt(server: Server): Promise<number> {
  const [{ messages, tools } = { messages: [], tools: [] }] = (await runTurn(server)).script.requests.map(parseRequest);
  const system = messages.filter(({ role }) => role === "system" || role === "developer").map(({ content }) => content);
  return [...system, tools].map((part) => (typeof part === "string" ? part : JSON.stringify(part))).join("").length;
}

/** Ten seconds after a first turn. */
async function idleMemory(server: Server): Promise<number> {
  await runTurn(server);
  await sleep(10_000);
  return server.processes.memoryMiB();
}

async function burst(server: Server): Promise<Figures> {
  const [conversations, tokens] = [200, 500];
  const { cpuSeconds, memoryMiB } = server.processes;
  // Before the conversations exist, so that what a side keeps for a ready conversation counts against it.
  const idle = await idleMemory(server);
  await warmUp(server);
  await warmUpStreaming(server);
  const ids = await repeat(conversations, () => server.createConversation());

  let cpu = 0;
  let peak = 0;
  async function around(work: () => Promise<void>): Promise<void> {
    const sample = async () => {
      const now = await memoryMiB();
      peak = Math.max(peak, now);
    };
    const before = await cpuSeconds();
    // Not more often: the kernel walks every page of a process for its PSS.
    const sampler = setInterval(sample, 500);
    await work().finally(() => clearInterval(sampler));
    cpu = (await cpuSeconds()) - before;
    await sample();
  }

  const turns = await runTurns(server, ids, { tokens }, { restMs: 1000, around });
  return {
    "burst-lag": percentile(lags(turns, conversations * tokens), 95),
    "burst-first-token": percentile(
      turns.map(({ arrivals, sentAt }) => Number(arrivals[0]?.at) - sentAt),
      50,
    ),
    "burst-cpu": cpu,
    "burst-memory": peak - idle,
  };
}

async function coldStart(start: Start): Promise<Figures> {
  const times = await repeat(6, () => withServer(start, async ({ processes }) => processes.startMs));
  // The first start brings the program into the page cache.
  return { "cold-start": percentile(times.slice(1), 50) };
}

export const scenarios: Scenario[] = [
  single("first-token", (server) => firstToken(server, 30)),
  single("first-token-2000", firstTokenAfterHistory),
  single("step-read", readStep),
  single("step-shell", shellStep),
  {
    name: "burst",
    rows: ["burst-first-token", "burst-lag", "burst-cpu", "burst-memory"],
    run: (start) => withServer(start, burst),
  },
  single("watchers-lag", watchersLag),
  single("open-10000", open),
  single("fixed-prompt", fixedPrompt),
  {
    name: "idle-memory",
    rows: ["idle-memory"],
    run: async (start) => ({ "idle-memory": await withServer(start, idleMemory) }),
  },
  { name: "cold-start", rows: ["cold-start"], run: coldStart },
];
