import { Refusal } from "@wheelhouse/core/refusal";
import { escaped, fenced, flat, safeMarkdown, verbatim } from "./dump-prose.ts";
import { escapeHtml } from "./html-tags.ts";
import type { Part } from "./parts.ts";
import type { Transcript } from "./passages.ts";

/** A dump is held whole and sent as one message, where an export is streamed. */
const charactersAtMost = 20_000_000;

const line = (text: string) => escaped(flat(text));
const moment = (at: number) => `${new Date(at).toISOString().slice(0, 16).replace("T", " ")} UTC`;
const dotted = (...pieces: (string | false | undefined)[]) => pieces.filter(Boolean).join(" · ");

function partMarkdown(part: Part): string {
  switch (part.type) {
    case "text":
      return verbatim(part.text);
    case "markdown":
      return safeMarkdown(part.text);
    case "reasoning":
      return "";
    case "remark":
      return `> ${line(part.text)}`;
    case "code":
      return fenced(part.text, part.language);
    case "facts":
      return part.facts.map(([name, value]) => `- ${line(`${name}: ${value}`)}`).join("\n");
    case "image":
      return `> ${line(`Image: ${part.image.name}`)}`;
    case "card": {
      const summary = escapeHtml(flat(dotted(part.title, part.subject, part.status)));
      return `<details>\n<summary>${summary}</summary>\n\n${partsMarkdown(part.parts)}</details>`;
    }
  }
}

const partsMarkdown = (parts: Part[]): string =>
  parts
    .map(partMarkdown)
    .map((text) => text && `${text}\n\n`)
    .join("");

export async function toMarkdown({ title, space, at, passages }: Transcript): Promise<string> {
  let markdown = `# ${line(title)}\n\n${line(dotted(space, moment(at)))}\n\n`;
  for await (const { heading, parts } of passages) {
    if (heading) markdown += `## ${line(dotted(heading.name, heading.scripted && "scripted", moment(heading.at)))}\n\n`;
    markdown += partsMarkdown(parts);
    if (markdown.length > charactersAtMost) {
      throw new Refusal(
        "This conversation is over 20 million characters, the limit for /dump. Use /export.",
        "PAYLOAD_TOO_LARGE",
      );
    }
  }
  return markdown.slice(0, -1);
}
