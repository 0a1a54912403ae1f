import { common, createLowlight } from "lowlight";
import { escapeHtml, mono, spaced, tag } from "./html-tags.ts";
import { inTime } from "./in-time.ts";

const lowlight = createLowlight(common);
type Node = ReturnType<typeof lowlight.highlight>["children"][number];

const scopesByColour = {
  accent: "keyword literal type selector-tag name section",
  success: "string regexp",
  warning: "number title built_in attr attribute variable symbol",
  muted: "comment meta quote",
};
const colours = new Map(
  Object.entries(scopesByColour).flatMap(([colour, scopes]) =>
    scopes.split(" ").map((scope) => [`hljs-${scope}`, `color:var(--${colour})`]),
  ),
);

function coloured(node: Node): string {
  if (node.type === "text") return escapeHtml(node.value);
  if (node.type !== "element") return "";
  const inside = node.children.map(coloured).join("");
  const colour = colours.get(String(node.properties.className).split(",")[0] ?? "");
  return colour ? tag("span", colour, inside) : inside;
}

const diffStyles: Record<string, string> = {
  "+": "color:var(--success);background:#22a05a1a",
  "-": "color:var(--danger);background:#e5484d1a",
  "@": "color:var(--muted)",
};

function diffLines(diff: string): string {
  const firstHunk = diff.search(/^@@/m);
  return diff.replace(/[^\n]+\n?/g, (line, at) => {
    const style = diffStyles[at < firstHunk ? "@" : line.charAt(0)];
    return style ? tag("span", `display:block;${style}`, escapeHtml(line)) : escapeHtml(line);
  });
}

function highlighted(code: string, language: string): string | undefined {
  if (language === "diff") return diffLines(code);
  if (!lowlight.registered(language)) return;
  return inTime(code, () => lowlight.highlight(language, code).children.map(coloured).join(""));
}

/** Lines wrap, because paper does not scroll. */
export function codeHtml(code: string, language = ""): string {
  const box = `${spaced};padding:8px 12px;border-radius:6px;background:var(--surface);white-space:pre-wrap;tab-size:4`;
  // A parser drops the line break that follows <pre>, which would otherwise be the text's own.
  return tag("pre", `${box};${mono}`, `\n${highlighted(code, language) ?? escapeHtml(code)}`);
}
