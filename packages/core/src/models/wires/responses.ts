import { createOpenAI } from "@ai-sdk/openai";
import { isOpenAiReasoner } from "../facts.ts";
import type { Failure } from "../types.ts";
import { highestEffort } from "./openai-effort.ts";
import { responsesPieces } from "./pieces.ts";
import { plainOptions, retryAtOnce, type Wire } from "./wire.ts";

/** OpenAI shows summaries only to organisations that it has verified, and says so only when asked for one. */
const unverified = new Set<string>();
const refusesSummaries = ({ message }: Failure) => /verified to generate reasoning summaries/i.test(message);

export const wire: Wire = {
  readPieces: responsesPieces,
  open: ({ id }, settings) => createOpenAI(settings).responses(id),
  options: (call) => ({
    ...plainOptions(call),
    // Left out, it means strict, which makes every optional parameter required.
    tools: call.tools.map((tool) => ({ ...tool, strict: false })),
    providerOptions: {
      openai: {
        store: false,
        promptCacheKey: call.cacheKey.slice(0, 64),
        reasoningSummary: isOpenAiReasoner(call.id) && !unverified.has(call.connection.id) ? "auto" : undefined,
        reasoningEffort: call.ultrathink ? highestEffort(call.id) : undefined,
      },
    },
  }),
  review({ connection }, result) {
    if (result.finish !== "failed" || !refusesSummaries(result.failure)) return result;
    unverified.add(connection.id);
    return retryAtOnce(result);
  },
};
