import type { LanguageModelV3, LanguageModelV3CallOptions } from "@ai-sdk/provider";
import type { Route } from "../catalogue.ts";
import type { ReadPieces } from "../delta-tap.ts";
import type { CallResult, ModelRequest } from "../types.ts";

export type WireCall = Route & ModelRequest & { cacheKey: string; maxOutputTokens: number };

/** One provider protocol. */
export type Wire = {
  open(route: Route, settings: { baseURL: string; apiKey: string; fetch: typeof fetch }): LanguageModelV3;
  options(call: WireCall): LanguageModelV3CallOptions;
  readPieces: ReadPieces;
  /** A last look at the result. */
  review?(call: WireCall, result: CallResult): CallResult;
};

/** The options that are the same on every wire. */
export const plainOptions = ({ system, messages, tools, maxOutputTokens }: WireCall): LanguageModelV3CallOptions => ({
  prompt: system ? [{ role: "system", content: system }, ...messages] : messages,
  tools,
  maxOutputTokens,
});

/** A thinking budget that leaves room for the answer inside the output limit. */
export const largestBudget = (maxOutputTokens: number): number => Math.floor(maxOutputTokens * 0.75);

/** For a refusal of a setting that the wire will leave out from now on. */
export const retryAtOnce = (result: CallResult & { finish: "failed" }): CallResult => ({
  ...result,
  failure: { ...result.failure, kind: "transient", retryAfterMs: 0 },
});
