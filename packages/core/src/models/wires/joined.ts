import type { LanguageModelV3Message } from "@ai-sdk/provider";

/** Makes one message of those that follow each other in this role. */
export function joined(role: "user" | "tool", messages: LanguageModelV3Message[]): LanguageModelV3Message[] {
  const result: LanguageModelV3Message[] = [];
  for (const message of messages) {
    const last = result.at(-1);
    if (message.role === role && last?.role === role) {
      result[result.length - 1] = { role, content: [...last.content, ...message.content] } as LanguageModelV3Message;
    } else result.push(message);
  }
  return result;
}
