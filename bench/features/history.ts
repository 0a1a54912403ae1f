import type { Figure } from "../harness/feature.ts";
import { percentile, repeat, timed } from "../harness/timing.ts";
import { type Wheelhouse, withWheelhouse } from "../harness/wheelhouse.ts";

/** A seeded turn with one tool call: two messages, the call, its result and the end. */
const entriesPerTurn = 5;

async function measure({ api, seed }: Wheelhouse, entries: number) {
  const conversationId = await seed((entries / entriesPerTurn) * 2, { toolCallsPerTurn: 1 });
  const openTree = () => api.history.tree.query({ conversationId });
  const opens = await repeat(9, () => timed(openTree));
  // Between the first turn and the last, so that nearly every entry leaves or joins the path.
  const switches = await repeat(10, (index) =>
    timed(async () => {
      const { moved } = await api.history.switch.mutate({ conversationId, seq: index % 2 ? entries : 1 });
      if (!moved) throw new Error("The conversation did not move.");
    }),
  );
  return {
    tree: percentile(opens, 50),
    switch: percentile(switches, 50),
    bytes: JSON.stringify(await openTree()).length,
  };
}

export default (): Promise<Figure[]> =>
  withWheelhouse(async (server) => {
    const small = await measure(server, 1000);
    const large = await measure(server, 10_000);
    return [
      ...(["tree", "switch"] as const).flatMap((name) => [
        { name: `${name}-1000`, value: small[name], unit: "ms" },
        { name: `${name}-10000`, value: large[name], unit: "ms", budget: small[name] * 10 },
      ]),
      { name: "tree-10000-size", value: large.bytes / 1000, unit: "KB", budget: 50 },
    ];
  });
