import type { LanguageModelV3Message } from "@ai-sdk/provider";
import type { ReplyPart } from "./types.ts";

type Content = Extract<LanguageModelV3Message, { role: "assistant" }>["content"];

/** Whether the provider vouched for this reasoning, and so takes it back. */
function isSigned({ metadata }: ReplyPart, reply: ReplyPart[]): boolean {
  const { anthropic, openai, google, compatible } = metadata ?? {};
  return Boolean(
    anthropic?.signature ||
      anthropic?.redactedData ||
      // One item comes as several summaries, and only the last carries the encrypted content.
      (openai &&
        reply.some(
          ({ metadata: other }) => other?.openai?.reasoningEncryptedContent && other.openai.itemId === openai.itemId,
        )) ||
      google?.thoughtSignature ||
      compatible?.sendBack,
  );
}

const asObject = (input: unknown) =>
  typeof input === "object" && input !== null && !Array.isArray(input) ? input : { invalidInput: input };

/**
 * A stored reply as every wire accepts it. `keepReasoning` is for the model that wrote the reply, while nothing before
 * it has changed: providers bind signatures to both.
 */
export function replyMessage(
  parts: ReplyPart[],
  { keepReasoning }: { keepReasoning: boolean },
): LanguageModelV3Message | null {
  const content: Content = [];
  for (const part of parts) {
    const options = keepReasoning && part.metadata ? { providerOptions: part.metadata } : {};
    if (part.type === "tool-call") {
      const input = asObject(part.input);
      content.push({ type: "tool-call", toolCallId: part.id, toolName: part.tool, input, ...options });
    } else if (part.type === "text" ? part.text.trim() : keepReasoning && isSigned(part, parts)) {
      content.push({ type: part.type, text: part.text, ...options });
    }
  }
  // Reasoning that led to nothing is refused.
  while (content.at(-1)?.type === "reasoning") content.pop();
  return content.length > 0 ? { role: "assistant", content } : null;
}
