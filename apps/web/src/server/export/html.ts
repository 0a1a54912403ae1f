import type { Image } from "@wheelhouse/core/conversation/entry";
import { codeHtml } from "./html-code.ts";
import { proseHtml } from "./html-prose.ts";
import { asTyped, border, escapeHtml, mono, quiet, spaced, tag, theme } from "./html-tags.ts";
import type { Card, Part } from "./parts.ts";
import type { Passage, Transcript } from "./passages.ts";

type Options = { timeZone: string; loadImage(hash: string): Promise<Buffer | undefined> };

/** A second guard: the browser itself refuses scripts and requests. */
export const contentPolicy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

const sentAtOnce = 64_000;

const remark = (text: string) => tag("p", `${spaced};${quiet}`, escapeHtml(text));

function imageHtml({ name, mediaType }: Image, data: Buffer | undefined): string {
  if (!data) return remark(`The image ${name} is no longer stored.`);
  const style = `display:block;${spaced};max-width:100%;max-height:520px;border-radius:6px`;
  return `<img alt="${escapeHtml(name)}" style="${style}" src="data:${escapeHtml(mediaType)};base64,${data.toString("base64")}">`;
}

function cardHtml({ title, subject, status, failed, open }: Omit<Card, "type" | "parts">, inside: string): string {
  const danger = failed ? ";color:var(--danger)" : "";
  const summary = [
    tag("b", `font-weight:600${danger}`, escapeHtml(title)),
    subject && tag("span", `color:var(--muted);${mono}`, escapeHtml(subject)),
    status && tag("span", `float:right;margin-left:12px;${quiet}${danger}`, escapeHtml(status)),
  ];
  return tag(
    "details",
    `margin:6px 0;padding:0 10px;border:${border};border-radius:8px`,
    tag(
      "summary",
      "padding:5px 0;overflow:hidden;font-size:13px;cursor:pointer;break-after:avoid",
      summary.filter(Boolean).join(" "),
    ) + inside,
    open ? "open" : "",
  );
}

const factHtml = ([name, value]: [string, string]) =>
  tag("dt", quiet, escapeHtml(name)) + tag("dd", `margin:0;white-space:pre-wrap;${mono}`, escapeHtml(value));

async function partHtml(part: Part, options: Options): Promise<string> {
  switch (part.type) {
    case "text":
      return asTyped(part.text);
    case "markdown":
      return proseHtml(part.text);
    case "reasoning":
      return cardHtml({ title: "Reasoning" }, proseHtml(part.text));
    case "remark":
      return remark(part.text);
    case "code":
      return codeHtml(part.text, part.language);
    case "facts": {
      const grid = "display:grid;grid-template-columns:max-content 1fr;gap:2px 16px;align-items:baseline";
      return tag("dl", `${spaced};${grid}`, part.facts.map(factHtml).join(""));
    }
    case "image":
      return imageHtml(part.image, await options.loadImage(part.image.hash));
    case "card":
      return cardHtml(part, await partsHtml(part.parts, options));
  }
}

async function partsHtml(parts: Part[], options: Options): Promise<string> {
  let html = "";
  for (const part of parts) html += await partHtml(part, options);
  return html;
}

function headingHtml({ name, agent, scripted, at }: NonNullable<Passage["heading"]>, clock: Intl.DateTimeFormat) {
  const badge = "padding:0 7px;border:1px solid;border-radius:9px;color:var(--warning);font-size:12px;font-weight:500";
  const pieces = [
    tag("bdi", agent ? "color:var(--accent)" : "", escapeHtml(name)),
    scripted && tag("span", badge, "scripted", 'title="This model follows a script. It is not an AI."'),
    tag("time", `margin-left:4px;${quiet}`, clock.format(at), `datetime="${new Date(at).toISOString()}"`),
  ];
  const space = agent ? "margin:18px 0 0" : `margin:24px 0 0;padding-top:20px;border-top:${border}`;
  return tag("h2", `${space};font-size:15px;break-after:avoid`, pieces.filter(Boolean).join(" "));
}

/** One self-contained page, in pieces. */
export async function* toHtml({ title, space, at, passages }: Transcript, options: Options): AsyncGenerator<string> {
  const clock = new Intl.DateTimeFormat("en-GB", {
    dateStyle: "medium",
    timeStyle: "short",
    timeZone: options.timeZone,
  });
  const body = "margin:0;background:var(--canvas);color:var(--ink);font:15px/1.6 system-ui,sans-serif";
  let html = `<!doctype html>
<html lang="en" style="${theme}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${contentPolicy}">
<meta name="viewport" content="width=device-width,initial-scale=1">
<title>${escapeHtml(title)}</title>
</head>
<body style="${body}">
<main style="max-width:780px;margin:0 auto;padding:40px 20px;overflow-wrap:anywhere">
${tag("h1", "margin:0;font-size:26px;line-height:1.25", escapeHtml(title), 'dir="auto"')}
${remark(`${space} · Exported from Wheelhouse on ${clock.format(at)} · Times are in ${options.timeZone}`)}
`;
  for await (const { heading, parts } of passages) {
    html += `${heading ? headingHtml(heading, clock) : ""}${await partsHtml(parts, options)}\n`;
    if (html.length < sentAtOnce) continue;
    yield html;
    html = "";
  }
  yield `${html}</main>\n</body>\n</html>\n`;
}
