import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { largestBudget, plainOptions, type Wire, type WireCall } from "./wire.ts";

function thinkingConfig({ id, ultrathink, maxOutputTokens }: WireCall) {
  if (!id.startsWith("gemini-") || /^gemini-(1|2\.0)/.test(id)) return undefined;
  if (!ultrathink) return { includeThoughts: true };
  if (/^gemini-4-(hydrogen|neon)/.test(id)) return { includeThoughts: true, thinkingLevel: "xhigh" };
  if (!id.startsWith("gemini-2.5")) return { includeThoughts: true, thinkingLevel: "high" };
  const most = id.includes("-pro") ? 32_768 : 24_576;
  return { includeThoughts: true, thinkingBudget: Math.min(most, largestBudget(maxOutputTokens)) };
}

export const wire: Wire = {
  open: ({ id }, settings) => createGoogleGenerativeAI(settings)(id),
  options: (call) => ({ ...plainOptions(call), providerOptions: { google: { thinkingConfig: thinkingConfig(call) } } }),
};
