import type { Figure } from "../harness/feature.ts";
import { percentile, repeat, timed } from "../harness/timing.ts";
import { runTurn } from "../harness/turns.ts";
import { type Wheelhouse, withWheelhouse } from "../harness/wheelhouse.ts";

const budget = 200;
const median = (times: number[]) => percentile(times, 50);

/** A seeded turn with one tool call is five entries, and two of them are messages. */
const seedLong = (server: Wheelhouse) => server.seed(4000, { toolCallsPerTurn: 1 });

/** Cold is the first time that the web process reads a conversation. */
async function onLongConversations(server: Wheelhouse): Promise<Figure[]> {
  const line = (conversationId: string, text: string) => timed(() => server.send(conversationId, text));
  const rounds = await repeat(3, async () => {
    const [conversationId, untouched] = await Promise.all([seedLong(server), seedLong(server)]);
    return {
      "context-cold": await line(conversationId, "/context"),
      context: await line(conversationId, "/context"),
      "largest-parts": await timed(() => server.api.context.parts.query({ conversationId })),
      meter: await timed(() => server.api.context.meter.query({ conversationId })),
      shake: await line(conversationId, "/shake"),
      "context-after-shake": await line(conversationId, "/context"),
      "shake-cold": await line(untouched, "/shake"),
    };
  });
  const times = rounds.flatMap((round) => Object.entries(round));
  return [...new Set(times.map(([name]) => name))].map((name) => ({
    name: `${name}-10000`,
    value: median(times.filter(([each]) => each === name).map(([, ms]) => ms)),
    unit: "ms",
    budget,
  }));
}

/** What a provider's cache is keyed on, in its order, left open at the end. */
function promptOf({ body }: { body: Buffer }): Buffer {
  const { tools, messages } = JSON.parse(body.toString());
  return Buffer.from(JSON.stringify([tools, messages]).slice(0, -"]]".length));
}

function sharedPrefix(earlier: Buffer, later: Buffer): number {
  const differsAt = earlier.findIndex((byte, index) => byte !== later[index]);
  return differsAt < 0 ? earlier.length : differsAt;
}

async function overManyTurns(server: Wheelhouse): Promise<Figure[]> {
  const id = await server.createConversation();
  const plan = { calls: [server.tools.read("notes.txt")], perSecond: Infinity };
  const turns = await repeat(100, () => runTurn(server, plan, { id }));
  const bytes = { sent: 0, repeated: 0, lost: 0 };
  let previous: Buffer = Buffer.alloc(0);
  for (const prompt of turns.flatMap(({ script }) => script.requests).map(promptOf)) {
    const repeated = sharedPrefix(previous, prompt);
    bytes.sent += prompt.length;
    bytes.repeated += repeated;
    bytes.lost += previous.length - repeated;
    previous = prompt;
  }
  return [
    { name: "bytes-beyond-repeated-prefix", value: 100 * (1 - bytes.repeated / bytes.sent), unit: "%" },
    { name: "previous-request-not-repeated", value: bytes.lost, unit: "bytes", budget: 0 },
  ];
}

export default (): Promise<Figure[]> =>
  withWheelhouse(async (server) => [...(await overManyTurns(server)), ...(await onLongConversations(server))], {
    files: { "AGENTS.md": "Run the tests before you finish.\n", "notes.txt": "A line of notes.\n".repeat(40) },
  });
