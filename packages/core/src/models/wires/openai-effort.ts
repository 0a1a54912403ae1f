import { gptVersion, isOpenAiReasoner } from "../model-id.ts";

/** Undefined for the models that take no effort setting. */
export function highestEffort(id: string): string | undefined {
  if (!isOpenAiReasoner(id) || /^o1-(mini|preview)/.test(id)) return undefined;
  if (gptVersion(id) >= 5.6) return "max";
  return gptVersion(id) >= 5.2 || id.includes("codex-max") ? "xhigh" : "high";
}
