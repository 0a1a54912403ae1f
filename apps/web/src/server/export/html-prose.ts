import type { MarkedToken, Token, Tokens } from "marked";
import { blocksOf, decoded, isSafeLink, languageOf } from "../../features/markdown/tokens.ts";
import { codeHtml } from "./html-code.ts";
import { asTyped, border, escapeHtml, spaced, tag } from "./html-tags.ts";
import { inTime } from "./in-time.ts";

const inside = ({ tokens = [] }: { tokens?: Token[] }): string =>
  tokens.map((token) => element(token as MarkedToken)).join("");

const link = (href: string, label: string) =>
  isSafeLink(href)
    ? tag("a", "color:var(--accent)", label, `href="${escapeHtml(decoded(href))}" rel="noreferrer"`)
    : label;

function row(cells: Tokens.TableCell[]): string {
  const cell = (each: Tokens.TableCell) =>
    tag(
      each.header ? "th" : "td",
      `padding:4px 10px;border:${border};text-align:${each.align ?? "start"}`,
      inside(each),
    );
  return tag("tr", "", cells.map(cell).join(""));
}

function element(token: MarkedToken): string {
  switch (token.type) {
    case "space":
    case "def":
      return "";
    case "text":
      return token.tokens ? inside(token) : escapeHtml(decoded(token.text));
    case "escape":
      return escapeHtml(token.text);
    case "paragraph":
      return tag("p", `${spaced};white-space:pre-line`, inside(token), 'dir="auto"');
    case "heading":
      return tag("h3", `margin:16px 0 6px;font-size:${token.depth < 3 ? 17 : 15}px;break-after:avoid`, inside(token));
    case "strong":
    case "em":
    case "del":
      return tag(token.type, "", inside(token));
    case "blockquote":
      return tag("blockquote", `${spaced};padding-left:12px;border-left:3px solid var(--line)`, inside(token));
    case "br":
      return "<br>";
    case "hr":
      return `<hr style="border:0;border-top:${border}">`;
    case "codespan": {
      const style = "padding:1px 4px;border-radius:4px;background:var(--surface);font:.88em var(--mono)";
      return tag("code", style, escapeHtml(token.text));
    }
    case "code":
      return codeHtml(token.text, languageOf(token));
    case "list": {
      const items = token.items.map((item) => tag("li", "white-space:pre-line", inside(item))).join("");
      const style = `${spaced};padding-left:24px`;
      return token.ordered ? tag("ol", style, items, `start="${Number(token.start)}"`) : tag("ul", style, items);
    }
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table": {
      const rows = tag("thead", "", row(token.header)) + tag("tbody", "", token.rows.map(row).join(""));
      // Words stay whole, and a table that is then too wide scrolls.
      const style = "display:block;overflow-x:auto;overflow-wrap:break-word;border-collapse:collapse;font-size:14px";
      return tag("table", `${spaced};${style}`, rows, 'tabindex="0"');
    }
    case "link":
      return link(token.href, inside(token));
    case "image":
      return link(token.href, escapeHtml(`[image: ${token.text || token.href}]`));
    case "html":
      return token.block ? asTyped(token.raw.trimEnd()) : escapeHtml(token.raw);
    default:
      return escapeHtml(token.raw);
  }
}

/** Markdown as HTML. Any HTML in it stays text, and an image becomes a link. */
export const proseHtml = (text: string): string =>
  inTime(text, () => inside({ tokens: blocksOf(text) })) ?? asTyped(text);
