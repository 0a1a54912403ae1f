import { setTimeout as sleep } from "node:timers/promises";
import type { Figure } from "../harness/feature.ts";
import { filePath } from "../harness/samples.ts";
import { percentile, range, repeat } from "../harness/timing.ts";
import { runTurns } from "../harness/turns.ts";
import { type Wheelhouse, withWheelhouse } from "../harness/wheelhouse.ts";

const minutes = 20;
const roundMs = 3000;

/** Six conversations take a turn with tools and a streamed reply, and the oldest gives way to a new one. */
async function round(server: Wheelhouse, ids: string[]): Promise<void> {
  const calls = [...range(3).map((index) => server.tools.read(filePath(index))), server.tools.shell("date > stamp")];
  await runTurns(server, ids, { calls, tokens: 50 }, { watchers: 3 });
  ids.push(await server.createConversation());
  await server.api.conversation.archive.mutate({ conversationId: ids.shift() ?? "", archived: true });
}

/** Memory between rounds, as the median of each five minutes. */
export default (): Promise<Figure[]> =>
  withWheelhouse(
    async (server) => {
      const ids = await repeat(6, server.createConversation);
      const figures: Figure[] = [];
      for (let minute = 5; minute <= minutes; minute += 5) {
        const samples: number[] = [];
        for (const end = Date.now() + 5 * 60_000; Date.now() < end; ) {
          await Promise.all([round(server, ids), sleep(roundMs)]);
          samples.push(await server.processes.memoryMiB());
        }
        figures.push({ name: `memory-to-minute-${minute}`, value: percentile(samples, 50), unit: "MiB" });
      }
      return figures;
    },
    { timeoutMs: (minutes + 5) * 60_000 },
  );
