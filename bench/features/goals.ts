import { randomUUID } from "node:crypto";
import { query } from "@wheelhouse/testing/database";
import type { Figure } from "../harness/feature.ts";
import type { Script } from "../harness/mock-model.ts";
import { percentile, range, repeat, timed, until } from "../harness/timing.ts";
import { type Wheelhouse, withWheelhouse } from "../harness/wheelhouse.ts";

const goalCount = 200;
const runsEach = 3;
/** Replies of two seconds each make all runs end at the same moment, which is the worst case. */
const inStep = () => 2;
const staggered = (index: number) => 4 + (4 * index) / goalCount;

/** A script answers once, so one is lent the same empty list of requests for every run. */
function repeating(script: Script): Script["requests"] {
  const all: Script["requests"] = [];
  script.requests.push = (request) => all.push(request) && 1;
  return all;
}

async function untilQuiet({ databaseUrl }: Wheelhouse): Promise<void> {
  const atWork = `SELECT FROM "Conversation" WHERE "leaseHolder" IS NOT NULL OR "dueAt" IS NOT NULL LIMIT 1`;
  await until("every slot to be free", async () => (await query(databaseUrl, atWork)).length === 0);
}

/** The milliseconds from the end of each run's reply to the next run's request. */
async function gaps(
  server: Wheelhouse,
  ids: string[],
  seconds: (index: number) => number,
  flags = "",
): Promise<number[]> {
  const goals = ids.map((id, index) => {
    const script = server.mock.script({ tokens: 4, perSecond: 4 / seconds(index) });
    return { id, prompt: script.prompt, requests: repeating(script) };
  });
  await Promise.all(goals.map(({ id, prompt }) => server.send(id, `/goal ${prompt} --max ${runsEach} ${flags}`)));
  await until("the runs", () => goals.every(({ requests }) => requests.length === runsEach), 300_000);
  await untilQuiet(server);
  return goals.flatMap(({ requests }) =>
    range(runsEach - 1).map((run) => (requests[run + 1]?.arrivedAt ?? NaN) - (requests[run]?.answeredAt ?? NaN)),
  );
}

/** From asking to the run's end, in the middle of a model call. */
async function stopTime(server: Wheelhouse, conversationId: string, way: "stop" | "pause" | "drop"): Promise<number> {
  const { prompt, requests } = server.mock.script({ tokens: 600, perSecond: 10 });
  const text = `/loop ${prompt}`;
  const outcome = await server.api.command.submit.mutate({ conversationId, text, key: randomUUID() });
  if (outcome.type !== "goal") throw new Error("The loop did not start.");
  await until("the call", () => requests.length > 0);
  return timed(async () => {
    if (way === "stop") await server.send(conversationId, "/stop");
    else await server.api.goal[way].mutate({ conversationId, goalId: outcome.goalId });
    await untilQuiet(server);
  });
}

export default (): Promise<Figure[]> =>
  withWheelhouse(async (server) => {
    const ids = await repeat(goalCount, server.createConversation);
    const alone = await gaps(server, ids.slice(0, 1), inStep);
    const cpuBefore = await server.processes.cpuSeconds();
    const spread = await gaps(server, ids, staggered);
    const cpuMs = ((await server.processes.cpuSeconds()) - cpuBefore) * 1000;
    const burst = await gaps(server, ids, inStep);
    // Each verify command starts a sandbox, and Node in it, so with 200 goals this figure is a queue for the cores.
    const verifiedAlone = await gaps(server, ids.slice(0, 1), inStep, "--verify false");
    const verified = await gaps(server, ids, staggered, "--verify false");
    const stops: Figure[] = [];
    for (const way of ["stop", "pause", "drop"] as const) {
      const times = await repeat(5, (index) => stopTime(server, ids[index + 1 + 5 * stops.length] ?? "", way));
      stops.push({ name: `${way}-in-mid-call`, value: Math.max(...times), unit: "ms", budget: 1000 });
    }
    return [
      { name: "gap-alone", value: percentile(alone, 50), unit: "ms", budget: 50 },
      { name: "gap-200-p50", value: percentile(spread, 50), unit: "ms", budget: 250 },
      { name: "gap-200-p95", value: percentile(spread, 95), unit: "ms", budget: 1000 },
      { name: "gap-200-in-step-p50", value: percentile(burst, 50), unit: "ms" },
      { name: "cpu-per-run", value: cpuMs / (goalCount * runsEach), unit: "ms" },
      { name: "gap-verified-alone", value: percentile(verifiedAlone, 50), unit: "ms" },
      { name: "gap-200-verified-p50", value: percentile(verified, 50), unit: "ms" },
      ...stops,
    ];
  });
