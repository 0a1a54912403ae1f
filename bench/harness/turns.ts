import { setTimeout as sleep } from "node:timers/promises";
import type { Plan, Script } from "./mock-model.ts";
import type { Server } from "./server.ts";
import { repeat, within } from "./timing.ts";

/** `arrivals` has what every watcher got. It is parsed afterwards, so that the watchers do next to nothing. */
export type Turn = { script: Script; sentAt: number; arrivals: { at: number; text: string }[] };

export type Audience = {
  watchers?: number;
  /** A rest between connecting and sending, so that the work of what came before is not timed. */
  restMs?: number;
  /** Wraps the part from the first send to the last end. */
  around?: (work: () => Promise<void>) => Promise<void>;
};

/** Sends a message to all the conversations at once, and waits until each watcher has seen each turn end. */
export async function runTurns(server: Server, ids: string[], plan: Plan, audience: Audience = {}): Promise<Turn[]> {
  const { watchers = 1, restMs = 0, around = (work) => work() } = audience;
  const turns = new Map(
    ids.map((id): [string, Turn] => [id, { script: server.mock.script(plan), sentAt: 0, arrivals: [] }]),
  );
  const closers: (() => void)[] = [];
  const endings: Promise<void>[] = [];

  async function connect(): Promise<void> {
    const running = new Set(ids);
    let end = () => {};
    let failed = (_error: Error) => {};
    const ending = new Promise<void>((resolve, reject) => {
      [end, failed] = [resolve, reject];
    });
    // It may fail before it is awaited.
    ending.catch(() => {});
    endings.push(ending);
    const watching = server.watch(ids, {
      text: (id, text) => turns.get(id)?.arrivals.push({ at: performance.now(), text }),
      ended(id) {
        if (turns.get(id)?.sentAt && running.delete(id) && running.size === 0) end();
      },
      failed,
    });
    closers.push(await within(60_000, "a watcher to connect", watching));
  }

  try {
    await repeat(watchers, connect);
    await sleep(restMs);
    await around(async () => {
      const sending = [...turns].map(([id, turn]) => {
        turn.sentAt = performance.now();
        return server.send(id, turn.script.prompt);
      });
      await within(300_000, "the turns to end", Promise.all([...sending, ...endings]));
    });
  } finally {
    for (const close of closers) close();
  }
  return [...turns.values()].map(checked);
}

function checked(turn: Turn): Turn {
  const { requests, calls } = turn.script;
  if (requests.length !== calls.length + 1) {
    throw new Error(`A turn ended after ${requests.length} of its ${calls.length + 1} requests to the model.`);
  }
  return turn;
}

/** One turn, in a new conversation unless one is given. */
export async function runTurn(server: Server, plan: Plan = {}, audience: Audience & { id?: string } = {}) {
  const id = audience.id ?? (await server.createConversation());
  const [turn] = await runTurns(server, [id], plan, audience);
  const first = turn?.arrivals[0];
  if (!first) throw new Error("A turn ended, and its watcher got no text.");
  return { ...turn, id, firstTokenMs: first.at - turn.sentAt };
}
