import type { LanguageModelV3Message } from "@ai-sdk/provider";
import type { Image } from "../conversation/entry.ts";
import { oneLine } from "../text.ts";
import { itemsOf } from "./project.ts";
import { imageSize, textSize } from "./size.ts";
import type { Item, SystemPart, Window } from "./types.ts";

export const segments = ["prompt", "skills", "context-file", "tools", "history", "results", "images"] as const;
export type Segment = (typeof segments)[number];

/** Verbatim text of the request. The label is ours, and is not sent. */
export type Block = { label?: string; text: string };

/** A piece of a window. Its text is made on demand, since a long window has thousands of parts. */
export type Part = {
  /** Stays the same as the window grows. */
  key: string;
  segment: Segment;
  /** An estimate. */
  tokens: number;
  /** It was in the last request, so the provider's prompt cache can serve it. */
  cached: boolean;
  image?: Image;
  label(): string;
  blocks(): Block[];
};

function blocksOf({ content }: LanguageModelV3Message): Block[] {
  if (typeof content === "string") return [{ text: content }];
  return content.flatMap((part): Block | Block[] => {
    if (part.type === "text") return { text: part.text };
    if (part.type === "reasoning") return { label: "Reasoning", text: part.text };
    if (part.type === "tool-call") return { label: `Call of ${part.toolName}`, text: JSON.stringify(part.input) };
    if (part.type !== "tool-result") return [];
    const { output } = part;
    const label = `Result of ${part.toolName}`;
    if (output.type === "text" || output.type === "error-text") return { label, text: output.value };
    return output.type === "content"
      ? output.value.flatMap((each) => (each.type === "text" ? { label, text: each.text } : []))
      : [];
  });
}

function labelOf({ message }: Item, agent: string): string {
  const blocks = blocksOf(message);
  const { label, text = "" } = blocks.find((block) => block.label !== "Reasoning") ?? {};
  const speaker = message.role === "assistant" ? `[@${agent}]: ` : "";
  const more = message.role === "tool" && blocks.length > 1 ? ` and ${blocks.length - 1} more` : "";
  return oneLine(
    `${speaker}${label ? `${label}${more}: ` : ""}${text.replace(/^<wheelhouse>\n|\n<\/wheelhouse>$/g, "")}`,
    120,
  );
}

/** A window as parts, whose tokens add up to its `estimate` once no result is outstanding. */
export function partsOf(window: Window): Part[] {
  const { system, view, lastCall } = window;
  const fixed = (segment: SystemPart["kind"] | "tools", label: string, text: string): Part => ({
    key: `${segment}:${label}`,
    segment,
    tokens: textSize(text).tokens,
    cached: lastCall !== undefined,
    label: () => label,
    blocks: () => [{ text }],
  });
  const parts = [
    ...system.map(({ kind, label, text }) => fixed(kind, label, text)),
    ...view.tools.map((tool) => fixed("tools", tool.name, JSON.stringify(tool))),
  ];
  itemsOf(window).forEach((item, index) => {
    const { role } = item.message;
    const part: Part = {
      key: `${role}:${item.seq}`,
      segment: role === "tool" ? "results" : "history",
      tokens: item.tokens,
      cached: index < (lastCall?.items ?? 0),
      label: () => labelOf(item, view.agent.name),
      blocks: () => blocksOf(item.message),
    };
    parts.push(part);
    item.images.forEach((image, nth) => {
      const { tokens } = imageSize(image);
      part.tokens -= tokens;
      parts.push({
        ...part,
        key: `${part.key}:${nth}`,
        segment: "images",
        tokens,
        image,
        label: () => image.name,
        blocks: () => [],
      });
    });
  });
  return parts;
}
