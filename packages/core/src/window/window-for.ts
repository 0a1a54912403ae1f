import type { Entry } from "../conversation/entry.ts";
import type { Agent } from "../spaces/space.ts";
import { toolSchema } from "../tools/definitions.ts";
import { toolsFor } from "../tools/toolset.ts";
import { projectWindow } from "./project.ts";
import type { Window } from "./types.ts";

// Keyed by a path's first entry, so that windows are freed together with the cached path.
const latest = new WeakMap<Entry, Map<string, Window>>();

/** An agent's window on a path, built on from the last one that this process made for it. */
export function windowFor(path: readonly Entry[], agent: Agent, model: string): Window {
  const { id, name, instructions } = agent;
  const view = { agent: { id, name, instructions }, model, tools: toolsFor(agent).map(toolSchema) };
  const [first] = path;
  if (!first) return projectWindow(path, view);
  const byAgent = latest.get(first) ?? new Map<string, Window>();
  const window = projectWindow(path, view, byAgent.get(id));
  latest.set(first, byAgent.set(id, window));
  return window;
}
