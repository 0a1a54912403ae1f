import { z } from "zod";
import type { ErrorKind } from "./wire.ts";

// What chat completions and Responses share.

export const toolName = z.string().regex(/^[\w-]{1,64}$/);
export const parameters = z.looseObject({ type: z.literal("object") });

export const imageData = z
  .string()
  .regex(/^data:image\/(png|jpeg|gif|webp);base64,/)
  .transform((url) => url.slice(url.indexOf(",") + 1));

const errors: Record<ErrorKind, [code: string | null, message?: string]> = {
  invalid: [null],
  auth: ["invalid_api_key", "Incorrect API key provided."],
  "rate-limit": ["rate_limit_exceeded", "Rate limit reached for requests."],
  overloaded: [null, "The engine is currently overloaded, please try again later."],
  quota: ["insufficient_quota", "You exceeded your current quota, please check your plan and billing details."],
  overflow: ["context_length_exceeded", "Your input exceeds the context window of this model."],
  image: ["image_parse_error", "You uploaded an unsupported image."],
};

export function errorBody(kind: ErrorKind, status: number, message: string) {
  const type = status >= 500 ? "server_error" : "invalid_request_error";
  return { error: { type, code: errors[kind][0], message: errors[kind][1] ?? message } };
}
