import type { Inputs } from "../api/client.tsx";

export type Answers = Inputs["goal"]["start"]["answers"];
/** What stands in the fields, accepted or not, so that Back loses nothing. */
export type Typed = Partial<Record<keyof Answers, string>>;
export type Point = { name: Inputs["goal"]["review"]["point"]; title: string; hint: string };

export const points: Point[] = [
  {
    name: "criteria",
    title: "Success criteria",
    hint: "What must be true at the end, so that anyone can judge it without opinion.",
  },
  {
    name: "verify",
    title: "Verify command",
    hint: "The server runs it after every run. The goal is done only when it exits 0.",
  },
  { name: "maxRuns", title: "Cap on attempts", hint: "After this many runs the goal stops as not achieved." },
  { name: "scope", title: "Scope", hint: "What the agent may change, and what it must leave alone." },
  { name: "stop", title: "Stop conditions", hint: "When the agent should stop and ask, rather than go on." },
];
