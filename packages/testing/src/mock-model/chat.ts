import { z } from "zod";
import { checkEffort, imageUrl, openAiError, parseArguments, reasons, toolDefinition } from "./openai.ts";
import { demand, message, words } from "./rules.ts";
import type { Frame, MockMessage, MockRequest, MockWire, Reply } from "./types.ts";

const userPart = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("image_url"), image_url: z.object({ url: imageUrl }) }),
]);

const toolCall = z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) });

const schema = z.object({
  model: z.string(),
  stream: z.literal(true),
  max_tokens: z.int().min(1).optional(),
  max_completion_tokens: z.int().min(1).optional(),
  reasoning_effort: z.string().optional(),
  tools: z
    .array(z.object({ function: toolDefinition }))
    .min(1)
    .max(128)
    .optional(),
  messages: z.array(
    z.discriminatedUnion("role", [
      z.strictObject({ role: z.enum(["system", "developer"]), content: z.string() }),
      z.strictObject({ role: z.literal("user"), content: z.union([z.string(), z.array(userPart).min(1)]) }),
      z.strictObject({
        role: z.literal("assistant"),
        content: z.string().nullish(),
        reasoning_content: z.string().optional(),
        tool_calls: z.array(toolCall).min(1).optional(),
      }),
      z.strictObject({ role: z.literal("tool"), tool_call_id: z.string(), content: z.string() }),
    ]),
  ),
});

function addUserParts(messages: MockMessage[], parts: z.infer<typeof userPart>[]) {
  // A result's image travels in a user message here. It is put back, so that scripts see the same on every wire.
  let owner: MockMessage | undefined;
  for (const part of parts) {
    if (part.type === "text") {
      const callId = /^Image from \S+ \((\w+)\):$/.exec(part.text)?.[1];
      owner = callId ? messages.findLast((each) => each.callId === callId) : undefined;
      if (!owner) messages.push(message("user", { text: part.text }));
    } else if (owner) owner.images.push(part.image_url.url);
    else messages.push(message("user", { images: [part.image_url.url] }));
  }
}

function* frames(
  { model, id, text, reasoning, calls, usage, truncated }: Reply,
  { raw }: MockRequest,
): Iterable<Frame> {
  const head = { id: `chatcmpl-${id}`, object: "chat.completion.chunk", created: 1, model };
  const chunk = (delta: object, finish_reason: string | null = null) => ({
    ...head,
    choices: [{ index: 0, delta, finish_reason }],
  });
  yield { data: chunk({ role: "assistant", content: "" }) };
  for (const word of words(reasoning)) yield { data: chunk({ reasoning_content: word }), word: true };
  for (const word of words(text)) yield { data: chunk({ content: word }), word: true };
  for (const [index, { tool, json }] of calls.entries()) {
    // The ids start again in every reply, as those of some local servers do.
    yield {
      data: chunk({
        tool_calls: [{ index, id: `call_${index}`, type: "function", function: { name: tool, arguments: "" } }],
      }),
    };
    yield { data: chunk({ tool_calls: [{ index, function: { arguments: json } }] }) };
  }
  yield { data: chunk({}, truncated ? "length" : calls.length ? "tool_calls" : "stop"), closing: true };
  const counted = {
    prompt_tokens: usage.input,
    completion_tokens: usage.output,
    total_tokens: usage.input + usage.output,
    prompt_tokens_details: { cached_tokens: usage.cacheRead },
  };
  if (raw.includes('"include_usage":true')) yield { data: { ...head, choices: [], usage: counted } };
  yield { data: "[DONE]" };
}

export const chat: MockWire = {
  namedEvents: false,
  frames,
  read(json) {
    const body = schema.parse(json);
    const { model } = body;
    checkEffort(model, body.reasoning_effort);
    demand(
      !(reasons(model) && body.max_tokens),
      "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
    );
    let system = "";
    const messages: MockMessage[] = [];
    for (const each of body.messages) {
      if (each.role === "user") {
        addUserParts(
          messages,
          typeof each.content === "string" ? [{ type: "text", text: each.content }] : each.content,
        );
      } else if (each.role === "tool") {
        messages.push(message("tool", { callId: each.tool_call_id, text: each.content }));
      } else if (each.role === "assistant") {
        const reasoning = each.reasoning_content ? [each.reasoning_content] : [];
        demand(
          reasoning.length === 0 || /^(deepseek|kimi)-/.test(model),
          "property 'reasoning_content' is unsupported",
        );
        const calls = (each.tool_calls ?? []).map(({ id, function: call }) => ({
          id,
          tool: call.name,
          input: parseArguments(call.arguments),
        }));
        messages.push(message("assistant", { text: each.content ?? "", reasoning, calls }));
      } else {
        demand(messages.length === 0, "A system message must be at the beginning.");
        system += each.content;
      }
    }
    const tools = (body.tools ?? []).map(({ function: { parameters, ...tool } }) => ({ ...tool, schema: parameters }));
    return { model, system, messages, tools, maxOutputTokens: body.max_completion_tokens ?? body.max_tokens };
  },
  error(kind, given) {
    const { status, body } = openAiError(kind, given);
    return { status, body, event: body };
  },
};
