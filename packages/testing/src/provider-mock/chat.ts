import { z } from "zod";
import { errorBody, imageData, parameters, toolName } from "./openai.ts";
import { demand, type Message, type Wire } from "./wire.ts";

const part = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("image_url"), image_url: z.object({ url: imageData }) }),
]);
const call = z.object({
  id: z.string().min(1).max(40),
  function: z.object({ name: z.string().min(1), arguments: z.string() }),
});
const message = z.discriminatedUnion("role", [
  z.object({ role: z.literal(["system", "developer"]), content: z.string() }),
  z.object({ role: z.literal("user"), content: z.union([z.string(), z.array(part).min(1)]) }),
  z.strictObject({
    role: z.literal("assistant"),
    content: z.string().nullish(),
    tool_calls: z.array(call).min(1).optional(),
  }),
  z.object({ role: z.literal("tool"), tool_call_id: z.string(), content: z.string() }),
]);

const request = z.looseObject({
  model: z.string(),
  messages: z.array(message),
  max_tokens: z.int().min(1).optional(),
  max_completion_tokens: z.int().min(1).optional(),
  tools: z
    .array(z.object({ function: z.looseObject({ name: toolName, parameters }) }))
    .min(1)
    .max(128)
    .optional(),
});

function normalise(each: z.infer<typeof message>): Message | [] {
  if (each.role === "tool") return { role: "tool", callId: each.tool_call_id, text: each.content };
  if (each.role === "assistant") {
    demand(each.content || each.tool_calls, "An assistant message needs content or tool_calls.");
    const calls = each.tool_calls?.map(({ id, function: { name, arguments: input } }) => ({
      id,
      tool: name,
      input: JSON.parse(input),
    }));
    return { role: "assistant", text: each.content ?? "", calls };
  }
  if (each.role !== "user") return [];
  if (typeof each.content === "string") return { role: "user", text: each.content };
  return {
    role: "user",
    text: each.content.map((piece) => (piece.type === "text" ? piece.text : "")).join(""),
    images: each.content.flatMap((piece) => (piece.type === "image_url" ? piece.image_url.url : [])),
  };
}

export const chat: Wire = {
  name: "chat",
  path: /\/chat\/completions$/,
  errorBody,
  parse(raw) {
    const { model, messages, tools = [], ...limits } = request.parse(raw);
    return {
      model,
      maxOutputTokens: limits.max_completion_tokens ?? limits.max_tokens,
      system: messages
        .flatMap((each) => (each.role === "system" || each.role === "developer" ? each.content : []))
        .join("\n"),
      tools: tools.map((tool) => tool.function.name),
      messages: messages.flatMap(normalise),
    };
  },
  writer({ model }) {
    let calls = 0;
    const envelope = { id: "chatcmpl-1", object: "chat.completion.chunk", created: 0, model };
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      ...envelope,
      choices: [{ index: 0, delta, finish_reason }],
    });
    return {
      start: () => [chunk({ role: "assistant", content: "" })],
      reasoning: (text) => [chunk({ reasoning_content: text })],
      text: (content) => [chunk({ content })],
      call: ({ id, tool, input }) => [
        chunk({
          tool_calls: [
            { index: calls++, id, type: "function", function: { name: tool, arguments: JSON.stringify(input) } },
          ],
        }),
      ],
      end: ({ input, cacheRead, output }, finish) => [
        chunk({}, finish === "calls" ? "tool_calls" : finish),
        {
          ...envelope,
          choices: [],
          usage: {
            prompt_tokens: input,
            completion_tokens: output,
            prompt_tokens_details: { cached_tokens: cacheRead },
          },
        },
      ],
    };
  },
};
