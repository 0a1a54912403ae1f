import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModelV3FilePart, LanguageModelV3Message, LanguageModelV3TextPart } from "@ai-sdk/provider";
import { gptVersion, isOpenAiReasoner, makerOf } from "../facts.ts";
import { highestEffort } from "./openai-effort.ts";
import { chatPieces } from "./pieces.ts";
import { plainOptions, retryAtOnce, type Wire, type WireCall } from "./wire.ts";

/** A tool message holds only text here, so a step's images follow its last result in a user message. */
function withImagesAfterResults(messages: LanguageModelV3Message[]): LanguageModelV3Message[] {
  const result: LanguageModelV3Message[] = [];
  let shown: (LanguageModelV3TextPart | LanguageModelV3FilePart)[] = [];
  for (const [index, message] of messages.entries()) {
    if (message.role !== "tool") {
      result.push(message);
      continue;
    }
    const content = message.content.map((part) => {
      if (part.type !== "tool-result" || part.output.type !== "content") return part;
      const lines = part.output.value.map((piece) => {
        if (piece.type !== "image-data") return piece.type === "text" ? piece.text : "";
        shown.push({ type: "text", text: `Image from ${part.toolName} (${part.toolCallId}):` });
        shown.push({ type: "file", data: piece.data, mediaType: piece.mediaType });
        return "[The image follows.]";
      });
      return { ...part, output: { type: "text" as const, value: lines.join("\n") } };
    });
    result.push({ role: "tool", content });
    if (shown.length === 0 || messages[index + 1]?.role === "tool") continue;
    result.push({ role: "user", content: shown });
    shown = [];
  }
  return result;
}

/** Mistral's API refuses a user message after a result, and these models' chat templates two user messages in a row. */
const needsAlternation = (id: string) => /[sx]tral|gemma/i.test(id);

function alternating(messages: LanguageModelV3Message[]): LanguageModelV3Message[] {
  const result: LanguageModelV3Message[] = [];
  for (const message of messages) {
    const last = result.at(-1);
    if (message.role === "user" && last?.role === "user") {
      result[result.length - 1] = { role: "user", content: [...last.content, ...message.content] };
      continue;
    }
    if (message.role === "user" && last?.role === "tool") {
      result.push({ role: "assistant", content: [{ type: "text", text: "I have the results." }] });
    }
    result.push(message);
  }
  return result;
}

function messagesFor({ id, messages }: WireCall): LanguageModelV3Message[] {
  const withImages = withImagesAfterResults(messages);
  return needsAlternation(id) ? alternating(withImages) : withImages;
}

/** Nothing says beforehand whether a server's own model takes an effort. These have refused one. */
const effortless = new Set<string>();
const keyOf = ({ connection, id }: WireCall) => `${connection.baseUrl} ${id}`;

function effortFor(call: WireCall): string | undefined {
  if (!call.ultrathink || effortless.has(keyOf(call))) return undefined;
  if (makerOf(call.id) !== "openai") return "high";
  // From 5.4 on, OpenAI takes an effort together with tools only through Responses.
  return gptVersion(call.id) >= 5.4 && call.tools.length > 0 ? undefined : highestEffort(call.id);
}

/** These refuse a tool loop whose reasoning is not sent back, where other servers refuse the field. */
const needsReasoningBack = (id: string) => /^(deepseek|kimi)-/.test(id);

export const wire: Wire = {
  readPieces: chatPieces,
  open: ({ id }, settings) =>
    createOpenAICompatible({
      ...settings,
      name: "compatible",
      includeUsage: true,
      transformRequestBody: isOpenAiReasoner(id)
        ? ({ max_tokens, ...body }) => ({ ...body, max_completion_tokens: max_tokens })
        : undefined,
    })(id),
  options: (call) => ({
    ...plainOptions({ ...call, messages: messagesFor(call) }),
    providerOptions: {
      compatible: {
        reasoningEffort: effortFor(call),
        prompt_cache_key: call.connection.kind === "openai" ? call.cacheKey.slice(0, 64) : undefined,
      },
    },
  }),
  review(call, result) {
    if (
      result.finish === "failed" &&
      effortFor(call) &&
      /reasoning.?effort|support thinking/i.test(result.failure.message)
    ) {
      effortless.add(keyOf(call));
      return retryAtOnce(result);
    }
    if (!needsReasoningBack(call.id)) return result;
    const metadata = { compatible: { sendBack: true } };
    return { ...result, parts: result.parts.map((part) => (part.type === "reasoning" ? { ...part, metadata } : part)) };
  },
};
