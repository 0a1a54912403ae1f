import { randomUUID } from "node:crypto";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import type { Figure } from "../harness/feature.ts";
import type { Call } from "../harness/mock-model.ts";
import { sampleFiles } from "../harness/samples.ts";
import { percentile, range, repeat, timed, until } from "../harness/timing.ts";
import { type Wheelhouse, withWheelhouse } from "../harness/wheelhouse.ts";

const atOnce = { tokens: 1, perSecond: Infinity };
const wait: Call = { tool: "vibe_wait", input: {} };
const write = (path: string): Call => ({ tool: "write", input: { path, content: path } });
const checkouts = ({ dataDir, spaceId }: Wheelhouse) => join(dataDir, "spaces", spaceId, "checkouts");

/** The mock answers by the last prompt in a request, so each call ends with the conductor's, after its workers'. */
function conductor({ mock }: Wheelhouse, calls: Call[]) {
  const script = mock.script({ calls, ...atOnce });
  script.calls = calls.map(({ tool, input }) => ({ tool, input: { ...input, by: script.prompt } }));
  return script;
}

async function megabytesOf({ dataDir, spaceId }: Wheelhouse): Promise<number> {
  const { stdout } = await execa({ reject: false })`du -sk ${join(dataDir, "spaces", spaceId)}`;
  return Number.parseInt(stdout, 10) / 1000;
}

async function spawning(server: Wheelhouse, files: number, budget: number): Promise<Figure[]> {
  const id = await server.createConversation();
  const spawn = async (index: number) => {
    const worker = server.mock.script({ calls: [write(`new-${index}`)], ...atOnce });
    const script = conductor(server, [{ tool: "vibe_spawn", input: { name: `w${index}`, task: worker.prompt } }, wait]);
    await server.cli("send", id, `/vibe ${script.prompt}`);
    const [spawned, first] = [script.requests[0], worker.requests[0]];
    if (!spawned || !first) throw new Error("A worker made no request.");
    return first.arrivedAt - spawned.answeredAt;
  };
  const count = 5;
  const before = await megabytesOf(server);
  const starts = await repeat(count, spawn);
  return [
    { name: `spawn-to-request-${files}`, value: percentile(starts, 50), unit: "ms", budget },
    { name: `disk-per-worker-${files}`, value: ((await megabytesOf(server)) - before) / count, unit: "MB" },
  ];
}

const delegation = (server: Wheelhouse, prompts: string[]) =>
  conductor(server, [{ tool: "delegate", input: { tasks: prompts.map((task, at) => ({ name: `w${at}`, task })) } }]);

/** Eight pieces of work, each a file and five seconds of a model's time, from the delegation to the last merge. */
async function workMs(server: Wheelhouse, workers: number): Promise<number> {
  const id = await server.createConversation();
  const share = 8 / workers;
  const prompts = range(workers).map((worker) => {
    const calls = range(share).map((piece) => write(`piece-${worker}-${piece}`));
    return server.mock.script({ calls, tokens: share * 250, perSecond: 50 }).prompt;
  });
  const script = delegation(server, prompts);
  await server.cli("send", id, script.prompt);
  const pieces = (await readdir(join(checkouts(server), id))).filter((name) => name.startsWith("piece-"));
  const [start, end] = script.requests;
  if (!start || !end || pieces.length !== 8) throw new Error(`Only ${pieces.length} of 8 pieces were merged.`);
  return end.arrivedAt - start.answeredAt;
}

/** From the request to stop eight workers until the last of their processes has gone. */
async function stopMs(server: Wheelhouse, stop: (conversationId: string) => Promise<unknown>): Promise<number> {
  const id = await server.createConversation();
  const mark = randomUUID();
  const running = async () => Number((await execa({ reject: false })`pgrep -fc ^${mark}`).stdout);
  const spawns = range(8).map((index) => {
    const { prompt } = server.mock.script({ calls: [server.tools.shell(`exec -a ${mark} sleep 600`)] });
    return { tool: "vibe_spawn", input: { name: `w${index}`, task: prompt } };
  });
  await server.send(id, `/vibe ${conductor(server, [...spawns, wait]).prompt}`);
  await until("eight shell commands", async () => (await running()) === 8);
  return timed(async () => {
    await stop(id);
    await until("the processes to end", async () => (await running()) === 0);
  });
}

async function onSmallRepository(server: Wheelhouse): Promise<Figure[]> {
  const { api, spaceId } = server;
  const figures = await spawning(server, 100, 300);
  const cpuBefore = await server.processes.cpuSeconds();
  const eight = await workMs(server, 8);
  const cpuMs = 1000 * ((await server.processes.cpuSeconds()) - cpuBefore);
  figures.push({ name: "cpu-per-worker", value: cpuMs / 8, unit: "ms" });
  const share = eight / (await workMs(server, 1));
  figures.push({ name: "eight-workers-against-one", value: 100 * share, unit: "%", budget: 100 / 6 });
  const stops: Record<string, (conversationId: string) => Promise<unknown>> = {
    "leave-mode": (conversationId) => server.send(conversationId, "/vibe"),
    archive: (conversationId) => api.conversation.archive.mutate({ conversationId, archived: true }),
    "delete-space": () => api.space.delete.mutate({ spaceId }),
  };
  for (const [name, stop] of Object.entries(stops)) {
    figures.push({ name: `stop-on-${name}`, value: await stopMs(server, stop), unit: "ms", budget: 2000 });
  }
  return figures;
}

export default async (): Promise<Figure[]> => [
  ...(await withWheelhouse(onSmallRepository, { files: sampleFiles(100) })),
  ...(await withWheelhouse((server) => spawning(server, 20_000, 5000), { files: sampleFiles(20_000) })),
];
