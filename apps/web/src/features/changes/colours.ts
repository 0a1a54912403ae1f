import { common, createLowlight } from "lowlight";
import "../markdown/markdown.css";
import type { DiffLine } from "./diff-lines.ts";

export type Token = { text: string; className?: string };

const lowlight = createLowlight(common);
type Node = ReturnType<typeof lowlight.highlight>["children"][number];

const blockLines = 200;
const blockLength = 30_000;

function tokensByLine(language: string, code: string): Token[][] {
  const lines: Token[][] = [[]];
  function visit(node: Node, inherited?: string) {
    if (node.type === "element") {
      const className = [node.properties.className].flat().join(" ");
      for (const child of node.children) visit(child, className);
    } else if (node.type === "text") {
      for (const [index, text] of node.value.split("\n").entries()) {
        if (index > 0) lines.push([]);
        lines.at(-1)?.push({ text, className: inherited });
      }
    }
  }
  for (const node of lowlight.highlight(language, code).children) visit(node);
  return lines;
}

/**
 * Gives the tokens of the line at an index. Each side of a hunk is read as one text, so that a comment or string keeps
 * its colour over several lines, but only in blocks and once it is in view, so that a huge file opens at once.
 */
export function colourer(path: string, lines: DiffLine[]): (index: number) => Token[] | undefined {
  const language = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  const known = new Map<DiffLine, Token[] | undefined>();

  function colourAround(index: number) {
    const blockStart = index - (index % blockLines);
    const isCode = (at: number) => at >= blockStart && at < blockStart + blockLines && lines[at]?.kind !== "aside";
    let [from, to] = [index, index + 1];
    while (isCode(from - 1)) from--;
    while (isCode(to)) to++;
    for (const otherSide of ["added", "removed"]) {
      const side = lines.slice(from, to).filter(({ kind }) => kind !== otherSide);
      const code = side.map(({ text }) => text).join("\n");
      const tokens = code.length <= blockLength ? tokensByLine(language, code) : [];
      for (const [at, line] of side.entries()) known.set(line, tokens[at]);
    }
  }

  return (index) => {
    const line = lines[index];
    if (!line || line.kind === "aside" || !lowlight.registered(language)) return;
    if (!known.has(line)) colourAround(index);
    return known.get(line);
  };
}
