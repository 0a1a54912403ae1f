import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { joined } from "./joined.ts";
import { geminiPieces } from "./pieces.ts";
import { largestBudget, plainOptions, type Wire, type WireCall } from "./wire.ts";

function thinkingConfig({ id, ultrathink, maxOutputTokens }: WireCall) {
  if (!id.startsWith("gemini-") || /^gemini-(1|2\.0)/.test(id)) return undefined;
  // Flash-Lite does not think unless told to, and Vertex then refuses to include thoughts.
  if (!ultrathink) return id.includes("flash-lite") ? undefined : { includeThoughts: true };
  if (/^gemini-4-(hydrogen|neon)/.test(id)) return { includeThoughts: true, thinkingLevel: "xhigh" };
  if (!id.startsWith("gemini-2.5")) return { includeThoughts: true, thinkingLevel: "high" };
  const most = id.includes("-pro") ? 32_768 : 24_576;
  return { includeThoughts: true, thinkingBudget: Math.min(most, largestBudget(maxOutputTokens)) };
}

export const wire: Wire = {
  readPieces: geminiPieces,
  open: ({ id }, settings) => createGoogleGenerativeAI(settings)(id),
  options: (call) => ({
    // The results of parallel calls must share one turn, and the SDK makes a turn of each message.
    ...plainOptions({ ...call, messages: joined("tool", call.messages) }),
    providerOptions: { google: { thinkingConfig: thinkingConfig(call) } },
  }),
};
