import type { Listing, Rates } from "./types.ts";

const tier = (above: number, input: number, cacheRead: number, cacheWrite: number, output: number): Rates => ({
  above,
  input,
  cacheRead,
  cacheWrite,
  output,
});

const gpt = (...rates: Rates[]): Listing => ({ window: 1_050_000, rates });

/** Models that are newer than `@pydantic/genai-prices`, as models.dev has them from their makers' price pages. */
export const recentListings = new Map<string, Listing>([
  ["claude-fable-5-2", { window: 1_000_000, rates: [tier(0, 8, 0.2, 10, 40)] }],
  ["gpt-6-1-terra", gpt(tier(0, 1, 0.05, 1.25, 5), tier(272_000, 2, 0.1, 2.5, 7.5))],
  ["gpt-6-2-sol", gpt(tier(0, 2, 0.1, 2.5, 10), tier(272_000, 4, 0.2, 5, 15))],
  ["gpt-6-2-astra", gpt(tier(0, 8, 0.4, 10, 40), tier(272_000, 16, 0.8, 20, 60))],
  ["gemini-4-carbon", { rates: [tier(0, 4, 0.2, 4, 20)] }],
  ["gemini-4-hydrogen", { rates: [tier(0, 1.5, 0.075, 1.5, 7.5)] }],
  ["gemini-4-neon", { rates: [tier(0, 3, 0.15, 3, 15)] }],
]);
