import { conversation, space, withMore } from "./basics.ts";

// The world has no worker, so whoever may ask is told that there is no such one.
const worker = withMore(conversation, { workerId: "none" });

export const procedures = {
  "worker.tiers": ["viewer", space],
  "worker.setTiers": ["admin", withMore(space, { fast: null, good: null })],
  "worker.costs": ["viewer", conversation],
  "worker.send": ["member", withMore(worker, { text: "Hello" }), 404],
  "worker.stop": ["member", worker, 404],
};
