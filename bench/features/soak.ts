import { setTimeout as sleep } from "node:timers/promises";
import type { Figure } from "../harness/feature.ts";
import { filePath } from "../harness/samples.ts";
import { percentile, range, repeat } from "../harness/timing.ts";
import { runTurns } from "../harness/turns.ts";
import { type Wheelhouse, withWheelhouse } from "../harness/wheelhouse.ts";

const periods = 4;
const periodMinutes = 5;
const roundMs = 3000;
const parts = [
  { name: "all" },
  { name: "web", command: /web\/dist/ },
  { name: "worker", command: /worker\/dist/ },
  { name: "postgres", command: /postgres/ },
];

/** Six conversations take a turn with tools and a streamed reply, and the oldest gives way to a new one. */
async function round(server: Wheelhouse, ids: string[]): Promise<void> {
  const calls = [...range(3).map((index) => server.tools.read(filePath(index))), server.tools.shell("date > stamp")];
  await runTurns(server, ids, { calls, tokens: 50 }, { watchers: 3 });
  ids.push(await server.createConversation());
  await server.api.conversation.archive.mutate({ conversationId: ids.shift() ?? "", archived: true });
}

/** Each part's memory between rounds, as its median over a period. */
async function period(server: Wheelhouse, ids: string[]): Promise<number[]> {
  const samples: number[][] = [];
  for (const end = Date.now() + periodMinutes * 60_000; Date.now() < end; ) {
    await Promise.all([round(server, ids), sleep(roundMs)]);
    samples.push(await Promise.all(parts.map(({ command }) => server.processes.memoryMiB(command))));
  }
  return parts.map((_, part) =>
    percentile(
      samples.map((sample) => sample[part] ?? 0),
      50,
    ),
  );
}

export default (): Promise<Figure[]> =>
  withWheelhouse(
    async (server) => {
      const ids = await repeat(6, server.createConversation);
      const medians = await repeat(periods, () => period(server, ids));
      return parts.flatMap(({ name }, part) =>
        medians.map((median, index) => ({
          name: `${name}-to-minute-${(index + 1) * periodMinutes}`,
          value: median[part] ?? 0,
          unit: "MiB",
        })),
      );
    },
    { timeoutMs: (periods + 1) * periodMinutes * 60_000 },
  );
