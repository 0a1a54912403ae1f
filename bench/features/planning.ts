import type { Figure } from "../harness/feature.ts";
import { percentile, repeat, timed } from "../harness/timing.ts";
import { withWheelhouse } from "../harness/wheelhouse.ts";

/** With the end of each turn, 10,000 entries. */
const messages = 6668;

export default (): Promise<Figure[]> =>
  withWheelhouse(async ({ api, seed, send }) => {
    const conversationId = await seed(messages);
    // The mock answers at once, so this is all of the server's own time. The first call reads the path.
    const asked = await repeat(11, () => timed(() => api.aside.btw.mutate({ conversationId, question: "Why?" })));
    const appended = await repeat(200, (index) => timed(() => send(conversationId, `/todo append Item ${index}`)));
    return [
      { name: "btw-10000-entries", value: percentile(asked.slice(1), 50), unit: "ms", budget: 200 },
      { name: "todo-append-10000-entries", value: percentile(appended, 50), unit: "ms", budget: 20 },
    ];
  });
