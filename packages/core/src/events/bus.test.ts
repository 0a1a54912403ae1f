import { sql } from "@wheelhouse/db";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { defineChannel, onGap, startBus } from "./bus.ts";

const channel = defineChannel("test");
const received = [];
const gaps = vi.fn();
channel.listen((message) => received.push(message));
onGap(gaps);
await startBus();

test("messages of any size and content arrive whole, once and in order", async () => {
  const piece = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("😀", "\u0000", "\ud83d", "界", "same"));
  const message = fc.tuple(piece, fc.nat(3000)).map(([text, times]) => text.repeat(times));
  await fc.assert(
    fc.asyncProperty(fc.array(message, { maxLength: 8 }), async (messages) => {
      received.length = 0;
      await Promise.all(messages.map(channel.publish));
      await vi.waitFor(() => expect(received).toEqual(messages), { interval: 2, timeout: 10_000 });
    }),
    { seed: 1, numRuns: 30 },
  );
});

test("a listener that lost its connection comes back and is told of the gap", async () => {
  gaps.mockClear();
  await sql(
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'LISTEN%'",
  );
  await vi.waitFor(() => expect(gaps).toHaveBeenCalledOnce(), { timeout: 10_000 });
  await channel.publish("again");
  await vi.waitFor(() => expect(received.at(-1)).toBe("again"));
});
