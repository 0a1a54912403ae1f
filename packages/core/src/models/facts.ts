import type { ModelPrice, PriceCalculation } from "@pydantic/genai-prices";
import type { Connection } from "./connections.ts";
import type { ModelOffer } from "./provider-input.ts";
import type { Model, Rates } from "./types.ts";

/** Every call reserves its whole output limit, so a model's full 128,000 would crowd out small caps. */
const outputCeiling = 32_000;

/** The maker of a closed model. Open ones have no price of their own: it depends on who serves them. */
export function makerOf(id: string): "anthropic" | "openai" | "google" | undefined {
  if (id.startsWith("claude-")) return "anthropic";
  if (/^(gpt-\d|o\d(-|$)|chatgpt-|codex-)/.test(id)) return "openai";
  return id.startsWith("gemini-") ? "google" : undefined;
}

/** 5.2 for `gpt-5.2-pro`; 0 for all that is not a GPT. */
export const gptVersion = (id: string): number => Number(/^gpt-(\d+(?:\.\d+)?)/.exec(id)?.[1] ?? 0);

/** 4.5 for `claude-haiku-4-5-20251001`, under any prefix; 0 for all that is not a Claude. One with no number is new. */
export function claudeVersion(id: string): number {
  const [, major, minor = 0] = /claude-(?:[a-z]+-)?v?(\d+)(?:[-.](\d)(?!\d))?/.exec(id) ?? [];
  if (major) return Number(`${major}.${minor}`);
  return id.includes("claude-") ? Infinity : 0;
}

/** These refuse their own reasoning once anything before it has changed, and go on with a tool loop that has none. */
export const bindsReasoning = (id: string): boolean => claudeVersion(id) >= 5.1;

export const isOpenAiReasoner = (id: string): boolean =>
  /^(o\d(-|$)|codex-)/.test(id) || (gptVersion(id) >= 5 && !id.includes("-chat"));

export async function priceListing({ kind, baseUrl }: Connection, id: string): Promise<PriceCalculation | null> {
  if (kind === "ollama") return null;
  const { calcPrice, findProvider } = await import("@pydantic/genai-prices");
  const provider = findProvider({ providerApiUrl: baseUrl }) ?? findProvider({ providerId: makerOf(id) ?? "none" });
  return provider ? calcPrice({}, id, { provider }) : null;
}

function listedRates(price: ModelPrice): Rates[] | undefined {
  const { input_mtok: input, output_mtok: output } = price;
  if (input === undefined || output === undefined) return undefined;
  const columns = {
    input,
    output,
    cacheRead: price.cache_read_mtok ?? input,
    cacheWrite: price.cache_write_mtok ?? input,
  };
  const starts = Object.values(columns).flatMap((column) =>
    typeof column === "number" ? [] : column.tiers.map((tier) => tier.start),
  );
  return [...new Set([0, ...starts])]
    .sort((a, b) => a - b)
    .map((above) => {
      const at = (column: typeof input) =>
        typeof column === "number"
          ? column
          : (column.tiers.findLast((tier) => tier.start <= above)?.price ?? column.base);
      return {
        above,
        input: at(input),
        output: at(output),
        cacheRead: at(columns.cacheRead),
        cacheWrite: at(columns.cacheWrite),
      };
    });
}

function enteredRates({ input, output, cacheRead = input, cacheWrite = input }: NonNullable<ModelOffer["price"]>) {
  return [{ above: 0, input, output, cacheRead, cacheWrite }];
}

function usualWindow({ kind }: Connection, id: string, listed: number | undefined): number {
  // These windows include 128,000 tokens that only output may use.
  if (listed) return isOpenAiReasoner(id) && listed >= 400_000 ? listed - 128_000 : listed;
  if (kind === "ollama") return 32_768;
  return { anthropic: 200_000, google: 1_000_000, openai: 128_000 }[makerOf(id) ?? "openai"];
}

async function outputLimit(id: string, window: number): Promise<number> {
  switch (makerOf(id)) {
    case "anthropic":
      return (await import("@ai-sdk/anthropic/internal")).getModelCapabilities(id.replace(".", "-")).maxOutputTokens;
    case "openai":
      if (/^gpt-(3|4(-|$)|4o-2024-05)/.test(id)) return 4096;
      return window > 128_000 ? outputCeiling : 16_384;
    case "google":
      return /^gemini-(1|2\.0)/.test(id) ? 8192 : outputCeiling;
    default:
      // DeepSeek's newer models think by default, within the same limit.
      return /^deepseek-(v[4-9]|flash|reasoner)/.test(id) ? outputCeiling : 8192;
  }
}

/** What an admin entered, else what is published. */
export async function describeModel(connection: Connection, offer: ModelOffer): Promise<Model> {
  const listing = await priceListing(connection, offer.id);
  // As its maker knows it: a gateway writes `anthropic/claude-sonnet-5.5`.
  const id = offer.id.slice(offer.id.lastIndexOf("/") + 1);
  const usual = usualWindow(connection, id, listing?.model.context_window);
  const window = offer.window ?? usual;
  const rates = offer.price ? enteredRates(offer.price) : listing && listedRates(listing.model_price);
  const maxOutput = offer.maxOutput ?? Math.min(outputCeiling, await outputLimit(id, usual));
  return {
    name: `${connection.id}/${offer.id}`,
    window,
    maxOutput: Math.min(maxOutput, Math.floor(window / 4)),
    priced: Boolean(rates),
    ...(rates && { rates }),
    scripted: false,
  };
}
