import { z } from "zod";
import { checkEffort, imageUrl, openAiError, parseArguments, reasons, toolDefinition } from "./openai.ts";
import { currentReply, demand, message, sign, words } from "./rules.ts";
import type { Frame, MockMessage, MockRequest, MockWire, Reply } from "./types.ts";

const inputParts = z.array(
  z.discriminatedUnion("type", [
    z.object({ type: z.literal("input_text"), text: z.string() }).transform(({ text }) => message("user", { text })),
    z
      .object({ type: z.literal("input_image"), image_url: imageUrl })
      .transform(({ image_url }) => message("user", { images: [image_url] })),
  ]),
);
const texts = z.array(z.object({ text: z.string() })).transform((parts) => parts.map((part) => part.text).join(""));

/** An `item_reference` is not among them: nothing is stored. */
const item = z.union([
  z.object({ role: z.enum(["system", "developer"]), content: z.string() }),
  z.object({ role: z.literal("user"), content: inputParts.min(1) }),
  z.object({ role: z.literal("assistant"), content: texts }),
  z.object({ type: z.literal("reasoning"), id: z.string(), encrypted_content: z.string(), summary: texts }),
  z.object({ type: z.literal("function_call"), call_id: z.string(), name: z.string(), arguments: z.string() }),
  z.object({ type: z.literal("function_call_output"), call_id: z.string(), output: z.union([z.string(), inputParts]) }),
]);

const schema = z.object({
  model: z.string(),
  stream: z.literal(true),
  input: z.array(item),
  max_output_tokens: z.int().min(16).optional(),
  prompt_cache_key: z.string().max(64).optional(),
  reasoning: z.object({ effort: z.string().optional() }).optional(),
  tools: z.array(toolDefinition).default([]),
});

function* frames(
  { model, id, text, reasoning, calls, usage, truncated, ending }: Reply,
  { raw }: MockRequest,
): Iterable<Frame> {
  let output_index = 0;
  const event = (type: string, fields: object) => ({ data: { type: `response.${type}`, output_index, ...fields } });
  yield event("created", { response: { id: `resp_${id}`, created_at: 1, model } });
  if (reasoning) {
    const item = { type: "reasoning", id: `rs_${id}` };
    const at = { item_id: item.id, summary_index: 0 };
    yield event("output_item.added", { item });
    yield event("reasoning_summary_part.added", at);
    for (const delta of words(reasoning))
      yield { ...event("reasoning_summary_text.delta", { ...at, delta }), word: true };
    yield event("reasoning_summary_part.done", at);
    const encrypted_content = raw.includes('"reasoning.encrypted_content"') ? sign(model, reasoning) : null;
    yield event("output_item.done", { item: { ...item, encrypted_content } });
    output_index++;
  }
  if (text) {
    const item = { type: "message", role: "assistant", id: `msg_${id}` };
    yield event("output_item.added", { item });
    for (const delta of words(text)) yield { ...event("output_text.delta", { item_id: item.id, delta }), word: true };
    yield event("output_item.done", { item });
    output_index++;
  }
  for (const { tool, json } of calls) {
    const item = {
      type: "function_call",
      id: `fc_${id}${output_index}`,
      call_id: `call_${id}${output_index}`,
      name: tool,
    };
    yield event("output_item.added", { item: { ...item, arguments: "" } });
    yield event("function_call_arguments.delta", { item_id: item.id, delta: json });
    yield event("output_item.done", { item: { ...item, arguments: json, status: "completed" } });
    output_index++;
  }
  const reason = truncated ? "max_output_tokens" : ending;
  const response = {
    incomplete_details: reason ? { reason } : null,
    usage: {
      input_tokens: usage.input,
      input_tokens_details: { cached_tokens: usage.cacheRead, cache_write_tokens: usage.cacheWrite },
      output_tokens: usage.output,
    },
  };
  yield { ...event(reason ? "incomplete" : "completed", { response }), closing: true };
}

export const responses: MockWire = {
  namedEvents: true,
  frames,
  read(json) {
    const { model, input, reasoning, tools, max_output_tokens } = schema.parse(json);
    demand(!reasoning || reasons(model), "Unsupported parameter: 'reasoning' is not supported with this model.");
    checkEffort(model, reasoning?.effort);
    let system = "";
    const messages: MockMessage[] = [];
    for (const [index, each] of input.entries()) {
      if ("role" in each) {
        if (each.role === "user") messages.push(...each.content);
        else if (each.role === "assistant") currentReply(messages).text += each.content;
        else system += each.content;
      } else if (each.type === "function_call") {
        currentReply(messages).calls.push({ id: each.call_id, tool: each.name, input: parseArguments(each.arguments) });
      } else if (each.type === "reasoning") {
        demand(
          each.encrypted_content === sign(model, each.summary),
          `The encrypted content for item ${each.id} could not be verified.`,
        );
        const next = input[index + 1];
        const followed = next && !("role" in next && next.role === "user");
        demand(followed, `Item '${each.id}' of type 'reasoning' was provided without its required following item.`);
        currentReply(messages).reasoning.push(each.summary);
      } else {
        const pieces = typeof each.output === "string" ? [message("user", { text: each.output })] : each.output;
        const text = pieces.flatMap((piece) => piece.text || []).join("\n");
        messages.push(message("tool", { callId: each.call_id, text, images: pieces.flatMap((piece) => piece.images) }));
      }
    }
    const declared = tools.map(({ parameters, ...tool }) => ({ ...tool, schema: parameters }));
    return { model, system, messages, tools: declared, maxOutputTokens: max_output_tokens };
  },
  error(kind, given) {
    const { status, body } = openAiError(kind, given);
    return { status, body, event: { type: "error", sequence_number: 1, ...body } };
  },
};
