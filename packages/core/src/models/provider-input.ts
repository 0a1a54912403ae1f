import { z } from "zod";

export const providerKinds = ["anthropic", "openai", "google", "ollama", "compatible"] as const;
export type ProviderKind = (typeof providerKinds)[number];

const dollarsPerMillion = z.number().min(0).max(10_000);

export const modelId = z
  .string()
  .trim()
  .regex(/^[!-~]{1,200}$/, "A model id is up to 200 characters, with no spaces.");

export const modelOffer = z.object({
  id: modelId,
  window: z.int().min(2048).max(100_000_000).optional(),
  maxOutput: z.int().min(256).max(1_000_000).optional(),
  price: z
    .object({
      input: dollarsPerMillion,
      output: dollarsPerMillion,
      cacheRead: dollarsPerMillion.optional(),
      cacheWrite: dollarsPerMillion.optional(),
    })
    .optional(),
});
export type ModelOffer = z.infer<typeof modelOffer>;

const address = z
  .url({ protocol: /^https?$/, error: "The address must start with http:// or https://." })
  .max(500)
  .refine((text) => !/^[^/]*\/\/[^/]*@|[?#]/.test(text), "Give the address alone, and any key in the key field.");

export const providerInput = z
  .object({
    id: z
      .string()
      .regex(/^[a-z0-9][a-z0-9-]{0,31}$/, "A provider's name is up to 32 lowercase letters, digits and dashes.")
      .refine((id) => id !== "demo", '"demo" is the scripted model. Choose another name.'),
    kind: z.enum(providerKinds),
    /** Empty for the maker's own address. */
    baseUrl: z
      .string()
      .trim()
      .pipe(address.or(z.literal("")))
      .nullish(),
    /** Empty to keep the stored key. */
    key: z
      .string()
      .trim()
      .regex(/^[ -~]{0,4000}$/, "The key holds a character that no key has. Copy it again.")
      .optional(),
    /** The first one is tested. With none, Anthropic, OpenAI and Google offer their current models. */
    models: z.array(modelOffer).max(1000).default([]),
  })
  .refine((input) => input.kind !== "compatible" || input.baseUrl, {
    path: ["baseUrl"],
    error: "Give the server's address, such as http://localhost:8000/v1.",
  });
export type ProviderInput = z.infer<typeof providerInput>;
