import type { LanguageModelV3Message } from "@ai-sdk/provider";
import type { Route } from "./catalogue.ts";
import type { Connection } from "./connections.ts";

/** What a provider tells only by refusing a request, and the words that it uses. The first that fits counts. */
const signs = [
  // From GPT-5.6 on, chat completions take no tools while the model reasons; the pro and codex models take nothing.
  ["responses-only", /(use|only supported in) \/?v1\/responses/i],
  ["no-effort", /reasoning.?effort|support thinking/i],
  // Mistral has refused the option, and reports the usage without it.
  ["no-usage-option", /stream_options/],
  // Kimi's and DeepSeek's words, for a model whose id does not give it away.
  ["reasoning-back", /reasoning_content.{0,30}(is missing|must be passed back)/],
  // OpenAI shows them only to organisations that it has verified.
  ["no-summaries", /verified to generate reasoning summaries/i],
] as const;

export type Quirk = (typeof signs)[number][0];

/** Signed reasoning stops being valid when the key moves to another account, or the text before it changes. */
const staleReasoning =
  /invalid `?signature`? in `?thinking|encrypted content .*could not be|(corrupted|invalid) thought signature|thought signature is not valid/i;

// Forgotten when the providers' settings change, and with the window that holds the reply.
const known = new WeakMap<Connection, Map<string, ReadonlySet<Quirk>>>();
const staleReplies = new WeakSet<LanguageModelV3Message>();
const none: ReadonlySet<Quirk> = new Set();

export const quirksOf = ({ connection, id }: Route): ReadonlySet<Quirk> => known.get(connection)?.get(id) ?? none;

/** Whether a refusal names something that the next request can do without. */
export function learnFrom(refusal: string, route: Route, messages: LanguageModelV3Message[]): boolean {
  if (staleReasoning.test(refusal)) {
    for (const message of messages) staleReplies.add(message);
    return true;
  }
  const [quirk] = signs.find(([, sign]) => sign.test(refusal)) ?? [];
  if (!quirk) return false;
  const { connection, id } = route;
  known.set(connection, new Map(known.get(connection)).set(id, new Set(quirksOf(route)).add(quirk)));
  return true;
}

export const withoutStaleReasoning = (messages: LanguageModelV3Message[]): LanguageModelV3Message[] =>
  messages.map((message) => {
    if (message.role !== "assistant" || !staleReplies.has(message)) return message;
    const said = message.content.filter((part) => part.type !== "reasoning");
    return { ...message, content: said.map((part) => ({ ...part, providerOptions: undefined })) };
  });
