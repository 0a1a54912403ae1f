import { estimateTokenCount } from "tokenx";
import type { Image } from "../conversation/entry.ts";
import type { Model } from "../models/types.ts";
import type { Size } from "./types.ts";

const sampled = { atLeast: 100, atMost: 600, share: 1 / 40 };
/** Roles, ids and the markup that a provider puts around a message. */
const framing = { tokens: 4, tokensAtMost: 40 };

/** A long text is judged by its start, middle and end, so that sizing a large result costs a step no time. */
function estimate(text: string): number {
  const sampleLength = Math.min(sampled.atMost, Math.max(sampled.atLeast, Math.floor(text.length * sampled.share)));
  if (text.length <= 3 * sampleLength) return estimateTokenCount(text);
  const starts = [0, (text.length - sampleLength) >> 1, text.length - sampleLength];
  const sample = starts.map((start) => text.slice(start, start + sampleLength)).join("");
  return Math.ceil((estimateTokenCount(sample) * text.length) / sample.length);
}

export const textSize = (text: string): Size => ({
  tokens: estimate(text) + framing.tokens,
  tokensAtMost: Buffer.byteLength(text) + framing.tokensAtMost,
});

/** Anthropic's rule of 750 pixels a token; the other providers count tiles or patches, which stay under the bound. */
export const imageSize = ({ width, height }: Image): Size => ({
  tokens: Math.ceil((width * height) / 750),
  tokensAtMost: 5000,
});

export const addSizes = (sizes: Size[]): Size => ({
  tokens: sizes.reduce((sum, size) => sum + size.tokens, 0),
  tokensAtMost: sizes.reduce((sum, size) => sum + size.tokensAtMost, 0),
});

/** Past this many tokens a run compacts before its next step. The rest of the window is for the answer. */
export const compactionThreshold = (model: Model): number => Math.floor(model.window * 0.8);
