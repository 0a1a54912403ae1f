import { z } from "zod";
import { demand, type ErrorKind, type Message, sign, type Wire } from "./wire.ts";

const inlineData = z.object({ mimeType: z.enum(["image/png", "image/jpeg", "image/webp"]), data: z.base64() });
const part = z.object({
  text: z.string().min(1).optional(),
  thought: z.boolean().optional(),
  thoughtSignature: z.string().optional(),
  inlineData: inlineData.optional(),
  functionCall: z.object({ name: z.string().min(1), args: z.looseObject({}) }).optional(),
  functionResponse: z
    .object({
      name: z.string(),
      response: z.looseObject({ content: z.unknown() }),
      parts: z.array(z.object({ inlineData })).default([]),
    })
    .optional(),
});
const content = z.object({ role: z.enum(["user", "model"]), parts: z.array(part).min(1) });
const declaration = z.looseObject({ name: z.string().regex(/^[A-Za-z_][\w.:-]{0,63}$/) });

const request = z.looseObject({
  contents: z.array(content),
  systemInstruction: z.object({ parts: z.array(part) }).optional(),
  generationConfig: z.looseObject({ maxOutputTokens: z.int().min(1) }),
  tools: z.array(z.object({ functionDeclarations: z.array(declaration).min(1) })).default([]),
});

/** What Google documents for a call that another model made. */
const foreignCall = "skip_thought_signature_validator";

function fromModel({ parts }: z.infer<typeof content>, at: number, model: string, inCurrentTurn: boolean): Message {
  const calls = parts.filter(({ functionCall }) => functionCall);
  for (const { thoughtSignature = foreignCall } of parts) {
    demand([foreignCall, sign(model, "")].includes(thoughtSignature), "Corrupted thought signature.");
  }
  demand(
    !inCurrentTurn || calls.length === 0 || calls[0]?.thoughtSignature,
    "Function call is missing a thought_signature.",
  );
  return {
    role: "assistant",
    text: parts.map(({ text = "", thought }) => (thought ? "" : text)).join(""),
    reasoning: parts.flatMap(({ text = "", thought }) => (thought ? text : [])),
    calls: calls.map(({ functionCall: call }, index) => ({
      id: `${at}.${index}.${call?.name}`,
      tool: call?.name ?? "",
      input: call?.args,
    })),
  };
}

/** Results have no ids: they answer the calls of the content before by position and name, all in one content. */
const fromUser = ({ parts }: z.infer<typeof content>, at: number): Message[] =>
  parts.map(({ text = "", inlineData: image, functionResponse: result }, index) =>
    result
      ? {
          role: "tool",
          callId: `${at - 1}.${index}.${result.name}`,
          text: String(result.response.content),
          images: result.parts.map((each) => each.inlineData.data),
        }
      : { role: "user", text, images: image && [image.data] },
  );

const errors: Record<ErrorKind, [status: string, message?: string]> = {
  invalid: ["INVALID_ARGUMENT"],
  auth: ["INVALID_ARGUMENT", "API key not valid. API_KEY_INVALID"],
  "rate-limit": ["RESOURCE_EXHAUSTED", "You exceeded your current quota: GenerateRequestsPerMinutePerProjectPerModel."],
  overloaded: ["UNAVAILABLE", "The model is overloaded. Please try again later."],
  quota: ["RESOURCE_EXHAUSTED", "You exceeded your current quota: GenerateRequestsPerDayPerProjectPerModel."],
  overflow: ["INVALID_ARGUMENT", "The input token count exceeds the maximum number of tokens allowed."],
  image: ["INVALID_ARGUMENT", "Unable to process input image."],
};

export const gemini: Wire = {
  name: "gemini",
  path: /:streamGenerateContent$/,
  parse(raw, path) {
    const { contents, systemInstruction, generationConfig, tools } = request.parse(raw);
    const model = /models\/([^:]+):/.exec(path)?.[1] ?? "";
    const turnStart = contents.findLastIndex(({ role, parts }) => role === "user" && parts.some(({ text }) => text));
    demand(contents.at(-1)?.role === "user", "Please ensure that requests end with a user role.");
    for (const [at, { parts }] of contents.entries()) {
      const follows = contents[at - 1]?.role === "user" || !parts.some(({ functionCall }) => functionCall);
      demand(follows, "A function call turn must come immediately after a user turn or a function response turn.");
    }
    return {
      model,
      maxOutputTokens: generationConfig.maxOutputTokens,
      system: systemInstruction?.parts.map(({ text }) => text).join("\n") ?? "",
      tools: tools.flatMap(({ functionDeclarations }) => functionDeclarations.map(({ name }) => name)),
      messages: contents.flatMap((each, at) =>
        each.role === "user" ? fromUser(each, at) : fromModel(each, at, model, at > turnStart),
      ),
    };
  },
  errorBody: (kind, code, message) => ({
    error: { code, status: errors[kind][0], message: errors[kind][1] ?? message },
  }),
  writer({ model }) {
    let calls = 0;
    const chunk = (part: object) => [{ candidates: [{ content: { role: "model", parts: [part] } }] }];
    return {
      start: () => [],
      reasoning: (text) => chunk({ text, thought: true }),
      text: (text) => chunk({ text }),
      // Of parallel calls, only the first is signed.
      call: ({ tool, input }) =>
        chunk({
          functionCall: { name: tool, args: input },
          thoughtSignature: calls++ === 0 ? sign(model, "") : undefined,
        }),
      end: ({ input, cacheRead, output }, finish) => [
        {
          candidates: [
            {
              content: { role: "model", parts: [{ text: "" }] },
              finishReason: finish === "length" ? "MAX_TOKENS" : "STOP",
            },
          ],
          usageMetadata: { promptTokenCount: input, cachedContentTokenCount: cacheRead, candidatesTokenCount: output },
        },
      ],
    };
  },
};
