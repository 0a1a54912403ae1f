import type { LanguageModelV3ToolResultOutput, LanguageModelV3ToolResultPart } from "@ai-sdk/provider";
import { attachmentPath } from "../conversation/attachments.ts";
import type { Briefing, Image, Message, Reply, ToolOutput } from "../conversation/entry.ts";
import { replyMessage } from "../models/reply-message.ts";
import { oneLine } from "../text.ts";
import { addSizes, imageSize, textSize } from "./size.ts";
import { briefingParts, joinParts } from "./system-prompt.ts";
import type { Breaks, Item, OpenStep, View } from "./types.ts";

/** A text with its images, where a note stands in for each image that may not be sent. */
function withImages(text: string, all: Image[], { refusedImages }: Breaks) {
  const images = all.filter(({ hash }) => !refusedImages.has(hash));
  const notes = all
    .filter((image) => !images.includes(image))
    .map(({ name }) => `[The image ${name} is left out: the provider refused it.]`);
  // Half a surrogate pair is invalid JSON to Anthropic and Google.
  return { text: [text, ...notes].join("\n").toWellFormed(), images };
}

const sizeOf = ({ text, images }: { text: string; images: Image[] }) =>
  addSizes([textSize(text), ...images.map(imageSize)]);

function userItem(seq: number, text: string, images: Image[] = []): Item {
  const files = images.map(({ hash, mediaType }) => ({ type: "file" as const, data: hash, mediaType }));
  const content = [{ type: "text" as const, text: text.toWellFormed() }, ...files];
  return { seq, message: { role: "user", content }, images, ...sizeOf({ text, images }) };
}

export const noteItem = (seq: number, text: string): Item => userItem(seq, `<wheelhouse>\n${text}\n</wheelhouse>`);

export function briefingItem(seq: number, briefing: Briefing): Item {
  const now = joinParts(briefingParts(briefing)) || "There are none now.";
  return noteItem(
    seq,
    `The repository's instructions or skills have changed. These replace the earlier ones.\n\n${now}`,
  );
}

export function messageItem(seq: number, message: Message, view: View, breaks: Breaks): Item {
  const { author, to, attachments = [] } = message;
  const lines = [`[${author.name}]: ${message.expansion ?? message.text}`];
  if (to?.id !== view.agent.id) lines.push(`[That was for ${to ? `@${to.name}` : "the people here"}, not for you.]`);
  for (const file of attachments) {
    if (file.kind === "file") lines.push(`[Attached: ${attachmentPath(file)}, ${file.bytes} bytes]`);
  }
  const { text, images } = withImages(
    lines.join("\n"),
    attachments.filter((file) => file.kind === "image"),
    breaks,
  );
  return userItem(seq, text, images);
}

export function replyItem(seq: number, reply: Reply, keepReasoning: boolean): Item | undefined {
  const message = replyMessage(reply.parts, { keepReasoning });
  if (!message) return;
  const sent = reply.parts.filter((part) => keepReasoning || part.type !== "reasoning");
  const texts = sent.map((part) => (part.type === "tool-call" ? part.tool + JSON.stringify(part.input) : part.text));
  return { seq, message, images: [], ...addSizes(texts.map(textSize)) };
}

/** Another agent's work, as a colleague would see it: the words, and what was done, but not its output. */
export function colleagueItem(seq: number, { agent, parts }: Reply): Item | undefined {
  const lines = parts.flatMap((part) => {
    if (part.type === "tool-call") return `(used ${part.tool} ${oneLine(JSON.stringify(part.input) ?? "", 200)})`;
    return part.type === "text" && part.text.trim() ? part.text : [];
  });
  return lines.length > 0 ? userItem(seq, `[@${agent.name}, another agent]: ${lines.join("\n")}`) : undefined;
}

function outputOf({ text, images }: { text: string; images: Image[] }, failed?: true): LanguageModelV3ToolResultOutput {
  if (images.length === 0) return { type: failed ? "error-text" : "text", value: text };
  const data = images.map(({ hash, mediaType }) => ({ type: "image-data" as const, data: hash, mediaType }));
  return { type: "content", value: [{ type: "text", text }, ...data] };
}

/** One message with exactly one result for each call, in the calls' order: `missing` stands in for any that has none. */
export function resultsItem({ seq, calls, results }: OpenStep, breaks: Breaks, missing: string): Item {
  const answers = calls.map((call) => {
    const output: ToolOutput = results.find(({ body }) => body.callId === call.id)?.body ?? {
      text: missing,
      failed: true,
    };
    return { call, failed: output.failed, ...withImages(output.text, output.images ?? [], breaks) };
  });
  const content = answers.map(
    (answer): LanguageModelV3ToolResultPart => ({
      type: "tool-result",
      toolCallId: answer.call.id,
      toolName: answer.call.tool,
      output: outputOf(answer, answer.failed),
    }),
  );
  return {
    seq: results.at(-1)?.seq ?? seq,
    message: { role: "tool", content },
    images: answers.flatMap(({ images }) => images),
    ...addSizes(answers.map(sizeOf)),
  };
}
