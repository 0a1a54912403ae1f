import { randomUUID } from "node:crypto";
import { z } from "zod";
import { errorBody, imageData, parameters, toolName } from "./openai.ts";
import { demand, type Message, sign, type Wire } from "./wire.ts";

const content = z.union([
  z.string(),
  z.array(
    z.discriminatedUnion("type", [
      z.object({ type: z.literal(["input_text", "output_text"]), text: z.string() }),
      z.object({ type: z.literal("input_image"), image_url: imageData }),
    ]),
  ),
]);
const callId = z.string().min(1).max(64);
// With `store: false` nothing can be referred to by id, so there is no `item_reference`.
const item = z.union([
  z.object({
    type: z.literal("message").default("message"),
    role: z.enum(["system", "developer", "user", "assistant"]),
    content,
  }),
  z.object({
    type: z.literal("reasoning"),
    encrypted_content: z.string(),
    summary: z.array(z.object({ text: z.string() })),
  }),
  z.object({ type: z.literal("function_call"), call_id: callId, name: z.string().min(1), arguments: z.string() }),
  z.object({ type: z.literal("function_call_output"), call_id: callId, output: content }),
]);

const request = z.looseObject({
  model: z.string(),
  store: z.literal(false),
  input: z.array(item),
  max_output_tokens: z.int().min(16),
  tools: z.array(z.looseObject({ name: toolName, parameters })).default([]),
});

function read(parts: z.infer<typeof content>): Pick<Message, "text" | "images"> {
  if (typeof parts === "string") return { text: parts };
  return {
    text: parts.map((part) => (part.type === "input_image" ? "" : part.text)).join(""),
    images: parts.flatMap((part) => (part.type === "input_image" ? part.image_url : [])),
  };
}

export const responses: Wire = {
  name: "responses",
  path: /\/responses$/,
  errorBody,
  parse(raw) {
    const { model, input, tools, max_output_tokens: maxOutputTokens } = request.parse(raw);
    const messages: Message[] = [];
    let system = "";
    // A reply's reasoning, text and calls are separate items.
    function reply(): Required<Pick<Message, "text" | "reasoning" | "calls">> {
      const last = messages.at(-1);
      const message = last?.role === "assistant" ? last : { role: "assistant" as const, text: "" };
      if (message !== last) messages.push(message);
      return Object.assign(message, { reasoning: [], calls: [], ...message });
    }
    for (const [index, each] of input.entries()) {
      if (each.type === "function_call_output")
        messages.push({ role: "tool", callId: each.call_id, ...read(each.output) });
      else if (each.type === "function_call")
        reply().calls.push({ id: each.call_id, tool: each.name, input: JSON.parse(each.arguments) });
      else if (each.type === "reasoning") {
        const text = each.summary.map((part) => part.text).join("");
        const next = input[index + 1];
        demand(each.encrypted_content === sign(model, text), "The encrypted content could not be verified.");
        demand(
          next?.type === "message" ? next.role === "assistant" : next?.type === "function_call",
          "A reasoning item was provided without its required following item.",
        );
        reply().reasoning.push(text);
      } else if (each.role === "assistant") reply().text += read(each.content).text;
      else if (each.role === "user") messages.push({ role: "user", ...read(each.content) });
      else system += read(each.content).text;
    }
    return { model, system, messages, maxOutputTokens, tools: tools.map(({ name }) => name) };
  },
  writer({ model }) {
    let output_index = -1;
    let message: { type: "message"; id: string } | undefined;
    const added = (item: object) => ({ type: "response.output_item.added", output_index: ++output_index, item });
    const done = (item: object) => ({ type: "response.output_item.done", output_index, item });
    function closeMessage() {
      const events = message ? [done(message)] : [];
      message = undefined;
      return events;
    }
    return {
      start: () => [{ type: "response.created", response: { id: "resp_1", created_at: 0, model } }],
      reasoning(delta) {
        const item = { type: "reasoning", id: `rs_${randomUUID()}` };
        const part = { item_id: item.id, summary_index: 0 };
        return [
          added(item),
          { type: "response.reasoning_summary_part.added", ...part },
          { type: "response.reasoning_summary_text.delta", ...part, delta },
          { type: "response.reasoning_summary_part.done", ...part },
          done({ ...item, encrypted_content: sign(model, delta) }),
        ];
      },
      text(delta) {
        const isNew = !message;
        message ??= { type: "message", id: `msg_${randomUUID()}` };
        return [...(isNew ? [added(message)] : []), { type: "response.output_text.delta", item_id: message.id, delta }];
      },
      call({ id, tool, input }) {
        const item = { type: "function_call", id: `fc_${randomUUID()}`, call_id: id, name: tool };
        return [
          ...closeMessage(),
          added({ ...item, arguments: "" }),
          done({ ...item, arguments: JSON.stringify(input), status: "completed" }),
        ];
      },
      end: ({ input, cacheRead, output }, finish) => [
        ...closeMessage(),
        {
          type: finish === "length" ? "response.incomplete" : "response.completed",
          response: {
            incomplete_details: finish === "length" ? { reason: "max_output_tokens" } : null,
            usage: { input_tokens: input, input_tokens_details: { cached_tokens: cacheRead }, output_tokens: output },
          },
        },
      ],
    };
  },
};
