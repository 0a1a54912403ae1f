import { z } from "zod";
import { demand, type ErrorKind, type Message, sign, type Wire } from "./wire.ts";

const text = z.looseObject({ type: z.literal("text"), text: z.string().regex(/\S/, "text blocks must not be blank") });
const mediaType = z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]);
const image = z.looseObject({
  type: z.literal("image"),
  source: z.object({ media_type: mediaType, data: z.base64().max(5 * 1024 * 1024) }),
});
const id = z.string().regex(/^[\w-]+$/);
const result = z.looseObject({
  type: z.literal("tool_result"),
  tool_use_id: id,
  content: z.union([z.string(), z.array(z.discriminatedUnion("type", [text, image]))]),
});
const thinking = z.object({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() });
const use = z.looseObject({ type: z.literal("tool_use"), id, name: z.string().min(1), input: z.looseObject({}) });
const user = z.object({
  role: z.literal("user"),
  content: z.array(z.discriminatedUnion("type", [text, image, result])).min(1),
});
const assistant = z.object({
  role: z.literal("assistant"),
  content: z.array(z.discriminatedUnion("type", [text, thinking, use])).min(1),
});

const request = z.looseObject({
  model: z.string(),
  max_tokens: z.int().min(1),
  system: z.array(text).default([]),
  messages: z.array(z.discriminatedUnion("role", [user, assistant])),
  tools: z
    .array(
      z.looseObject({
        name: z.string().regex(/^[\w-]{1,128}$/),
        input_schema: z.looseObject({ type: z.literal("object") }),
      }),
    )
    .default([]),
  thinking: z
    .discriminatedUnion("type", [
      z.looseObject({ type: z.literal("adaptive") }),
      z.looseObject({ type: z.literal("enabled"), budget_tokens: z.int().min(1024) }),
    ])
    .optional(),
});

function fromUser(blocks: z.infer<typeof user>["content"]): Message[] {
  return blocks.map((block): Message => {
    if (block.type === "text") return { role: "user", text: block.text };
    if (block.type === "image") return { role: "user", text: "", images: [block.source.data] };
    const parts =
      typeof block.content === "string" ? [{ role: "user", text: block.content } as Message] : fromUser(block.content);
    const images = parts.flatMap((part) => part.images ?? []);
    return { role: "tool", callId: block.tool_use_id, text: parts.map((part) => part.text).join(""), images };
  });
}

function fromAssistant(blocks: z.infer<typeof assistant>["content"], model: string): Message {
  demand(blocks.at(-1)?.type !== "thinking", "The final block in an assistant message cannot be `thinking`.");
  const thoughts = blocks.filter((block) => block.type === "thinking");
  for (const { thinking, signature } of thoughts)
    demand(signature === sign(model, thinking), "Invalid `signature` in `thinking` block");
  return {
    role: "assistant",
    text: blocks.map((block) => (block.type === "text" ? block.text : "")).join(""),
    reasoning: thoughts.map(({ thinking }) => thinking),
    calls: blocks
      .filter((block) => block.type === "tool_use")
      .map(({ id, name, input }) => ({ id, tool: name, input })),
  };
}

const errors: Record<ErrorKind, [type: string, message?: string]> = {
  invalid: ["invalid_request_error"],
  auth: ["authentication_error", "invalid x-api-key"],
  "rate-limit": ["rate_limit_error", "This request would exceed your rate limit."],
  overloaded: ["overloaded_error", "Overloaded"],
  quota: ["rate_limit_error", "You have reached your specified API usage limits. You will regain access next month."],
  overflow: ["invalid_request_error", "prompt is too long"],
  image: ["invalid_request_error", "Could not process image"],
};

export const anthropic: Wire = {
  name: "anthropic",
  path: /\/messages$/,
  parse(raw) {
    const body = request.parse(raw);
    const { model, max_tokens: maxOutputTokens, thinking } = body;
    demand(
      JSON.stringify(raw).split('"cache_control":').length <= 5,
      "A maximum of 4 blocks with cache_control may be provided.",
    );
    demand(
      thinking?.type !== "enabled" || thinking.budget_tokens < maxOutputTokens,
      "`max_tokens` must be greater than `thinking.budget_tokens`.",
    );
    demand(body.messages[0]?.role === "user", "The first message must use the user role.");
    demand(body.messages.at(-1)?.role === "user", "The conversation must end with a user message.");
    return {
      model,
      maxOutputTokens,
      system: body.system.map((block) => block.text).join("\n"),
      tools: body.tools.map(({ name }) => name),
      messages: body.messages.flatMap((message) =>
        message.role === "user" ? fromUser(message.content) : fromAssistant(message.content, model),
      ),
    };
  },
  errorBody: (kind, _status, message) => ({
    type: "error",
    error: { type: errors[kind][0], message: errors[kind][1] ?? message },
  }),
  writer({ model }, { input, cacheRead, cacheWrite }) {
    let index = -1;
    let open: string | undefined;
    const delta = (delta: object) => ({ type: "content_block_delta", index, delta });
    const close = () => (open ? [{ type: "content_block_stop", index }] : []);
    function begin(block: { type: string } & Record<string, unknown>) {
      if (block.type === "text" && open === "text") return [];
      const events = [...close(), { type: "content_block_start", index: ++index, content_block: block }];
      open = block.type;
      return events;
    }
    const usage = {
      input_tokens: input - cacheRead - cacheWrite,
      cache_read_input_tokens: cacheRead,
      cache_creation_input_tokens: cacheWrite,
    };
    return {
      start: () => [
        {
          type: "message_start",
          message: { id: "msg_1", role: "assistant", model, usage: { ...usage, output_tokens: 1 } },
        },
      ],
      reasoning: (thinking) => [
        ...begin({ type: "thinking", thinking: "" }),
        delta({ type: "thinking_delta", thinking }),
        delta({ type: "signature_delta", signature: sign(model, thinking) }),
      ],
      text: (text) => [...begin({ type: "text", text: "" }), delta({ type: "text_delta", text })],
      call: ({ id, tool, input }) => [
        ...begin({ type: "tool_use", id, name: tool, input: {} }),
        delta({ type: "input_json_delta", partial_json: JSON.stringify(input) }),
      ],
      end: ({ output }, finish) => [
        ...close(),
        {
          type: "message_delta",
          delta: { stop_reason: { stop: "end_turn", calls: "tool_use", length: "max_tokens" }[finish] },
          usage: { ...usage, output_tokens: output },
        },
        { type: "message_stop" },
      ],
    };
  },
};
