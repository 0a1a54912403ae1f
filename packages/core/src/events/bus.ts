import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "@wheelhouse/db";
import pg from "pg";
import { log, logFailure } from "../log.ts";

/** NOTIFY takes 8,000 bytes, and a UTF-16 unit needs at most three. */
const frameUnits = 2600;
const framePattern = new RegExp(`[^]{1,${frameUnits}}[\\udc00-\\udfff]?`, "g");

type Receiver = (messages: unknown[]) => void;

const receivers = new Map<string, Receiver>();
const gapListeners = new Set<() => void>();

/**
 * Carries messages of any size between processes, in order, at most once. What matters is in the database, so a
 * listener recovers from a loss by reading it again: see `onGap`.
 */
export function defineChannel<Message>(name: string) {
  const listeners = new Set<(message: Message) => void>();
  let waiting: Message[] = [];
  let nextFlush: Promise<void> | undefined;
  let lastFlush = Promise.resolve();

  async function flush() {
    const batch = waiting;
    waiting = [];
    nextFlush = undefined;
    const pieces = JSON.stringify(batch).match(framePattern) ?? [];
    // Frames count down to 0. One statement delivers them together, and the count keeps Postgres from merging twins.
    const frames = pieces.map((piece, index) => `${pieces.length - 1 - index}:${piece}`);
    await sql("SELECT pg_notify($1, frame) FROM unnest($2::text[]) frame", [name, frames]);
  }

  return {
    /** Goes out at once when the line is free; otherwise together with all else that waited. Never rejects. */
    publish(message: Message): Promise<void> {
      waiting.push(message);
      nextFlush ??= lastFlush.then(flush).catch(logFailure(`Could not publish on ${name}`));
      lastFlush = nextFlush;
      return nextFlush;
    },
    /** The first listener of a channel must be there before `startBus`. */
    listen(listener: (message: Message) => void): () => void {
      listeners.add(listener);
      receivers.set(name, (messages) => {
        for (const message of messages) for (const each of listeners) each(message as Message);
      });
      return () => listeners.delete(listener);
    },
  };
}

/** Called whenever messages may have been missed. */
export const onGap = (listener: () => void): void => void gapListeners.add(listener);

let connected = false;
export const isBusConnected = (): boolean => connected;

async function connect(): Promise<pg.Client> {
  const client = new pg.Client({ connectionString: process.env.DATABASE_URL, keepAlive: true });
  let text = "";
  client.on("error", (err) => log.warn({ err }, "Lost the database's events"));
  client.on("notification", ({ channel, payload = "" }) => {
    text += payload.slice(payload.indexOf(":") + 1);
    if (!payload.startsWith("0:")) return;
    const whole = text;
    text = "";
    try {
      receivers.get(channel)?.(JSON.parse(whole));
    } catch (err) {
      log.error({ err }, `Could not deliver on ${channel}`);
    }
  });
  await client.connect();
  for (const name of receivers.keys()) await client.query(`LISTEN ${client.escapeIdentifier(name)}`);
  return client;
}

/** Starts receiving, and reconnects for as long as the process lives. */
export async function startBus(): Promise<void> {
  const client = await connect();
  connected = true;
  for (const listener of gapListeners) listener();
  client.once("end", async () => {
    connected = false;
    while (!connected)
      await sleep(500)
        .then(startBus)
        .catch(() => {});
  });
}
