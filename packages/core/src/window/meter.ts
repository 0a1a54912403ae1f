import type { OpenWindow } from "./open-window.ts";
import { compactionThreshold } from "./size.ts";

/** How full an agent's window is. The chip, the explorer and `/context` all show this. */
export function meterOf({ window, surroundings: { agent, model } }: OpenWindow) {
  const { size, lastCall } = window;
  return {
    agent: { id: agent.id, name: agent.name },
    model: model.name,
    tokens: size.tokens,
    /** False only while the provider's last count covers all of it. */
    estimated: !lastCall || size.tokens !== lastCall.usage.input + lastCall.usage.output,
    limit: model.window,
    percent: Math.round((100 * size.tokens) / model.window),
    compactsAt: compactionThreshold(model),
  };
}

export type Meter = ReturnType<typeof meterOf>;
