import { createHash } from "node:crypto";

export type WireName = "anthropic" | "responses" | "chat" | "gemini";

export type Call = { id: string; tool: string; input: unknown };

/** A message of any wire. One that mixes results and text becomes several. */
export type Message = {
  role: "user" | "assistant" | "tool";
  text: string;
  /** In base64. */
  images?: string[];
  reasoning?: string[];
  calls?: Call[];
  callId?: string;
};

export type Parsed = { model: string; system: string; messages: Message[]; tools: string[]; maxOutputTokens?: number };

export type Usage = { input: number; cacheRead: number; cacheWrite: number; output: number };

export type ErrorKind = "invalid" | "auth" | "rate-limit" | "overloaded" | "quota" | "overflow" | "image";

/** Each gives the server-sent events for one piece of a reply. */
export type Writer = {
  start(): object[];
  reasoning(text: string): object[];
  text(piece: string): object[];
  call(call: Call): object[];
  end(usage: Usage, finish: "stop" | "calls" | "length"): object[];
};

export type Wire = {
  name: WireName;
  path: RegExp;
  /** Throws where the provider would answer 400. */
  parse(body: unknown, path: string): Parsed;
  errorBody(kind: ErrorKind, status: number, message: string): object;
  writer(request: Parsed, usage: Usage): Writer;
};

export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Error(message);
}

/** Only the model that wrote this reasoning takes it back, and only unchanged. */
export const sign = (model: string, text: string): string =>
  createHash("sha256").update(`${model}\n${text}`).digest("base64");

/** Every provider's rule: the results of a reply's calls follow it straight away, one for each, and no others. */
export function demandPairs(messages: Message[]): void {
  const seen = new Set<string>();
  const open = new Set<string>();
  for (const { role, calls = [], callId = "" } of messages) {
    if (role === "tool") {
      demand(open.delete(callId), `The tool result ${callId} has no call in the message before it.`);
      continue;
    }
    demand(open.size === 0, `These tool calls have no result straight after them: ${[...open]}`);
    for (const { id } of calls) {
      demand(!seen.has(id), `Tool call ids must be unique: ${id}`);
      seen.add(id);
      open.add(id);
    }
  }
  demand(open.size === 0, `These tool calls have no result: ${[...open]}`);
  demand(messages.length > 0, "At least one message is required.");
}
