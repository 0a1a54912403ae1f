import type { Token } from "marked";
import { blocksOf } from "./tokens.ts";

/** Code, a link or emphasis that has both its ends, or a bracket that has turned out to be no link. */
const closed = /(`+)[^`]+\1|\[[^[\]]*\](?:\([^()]*\)|(?=[^(]))|(\*{1,3}|~~)[^*~\s][^*~]*\2/g;
const opening = /`|!?\[|\*+(?![*\s])|~~/;
/** The head of a table, or a line that may yet be a fence, a rule, a heading or an item of a list. */
const undecidedLines = /(?:^|\n)(?:\|.*\n?){1,2}$|\n *[-=#>]+ *$/;
/** Markup that has not closed within this many characters is taken for plain text. */
const lookBack = 300;
/** A table with more rows than this takes too long to wait for. It shows row by row, though its columns may move. */
const rowsHeld = 5;

function withoutOpenMarkup(source: string): string {
  const text = source.replace(undecidedLines, "");
  const lineStart = text.lastIndexOf("\n") + 1;
  if (text.length - lineStart > 20 * lookBack) return text;
  const line = text.slice(lineStart).replace(closed, (markup) => " ".repeat(markup.length));
  const from = Math.max(0, line.length - lookBack);
  const at = line.slice(from).search(opening);
  return at === -1 ? text : text.slice(0, lineStart + from + at);
}

/**
 * The blocks of a text that is still streaming, without what the next characters would lay out anew: half a link or
 * emphasis, and a short table, whose columns depend on its last row. `tableRows` counts the rows of such a table.
 */
export function settledBlocks(text: string): { blocks: Token[]; tableRows?: number } {
  const all = blocksOf(text);
  const index = all.findLastIndex(({ type }) => type !== "space");
  const [before, last] = [all.slice(0, index), all[index]];
  if (!last || last.type === "code" || last.type === "html" || text.endsWith("\n\n")) return { blocks: all };
  if (last.type === "table") {
    if (last.rows.length <= rowsHeld) return { blocks: before, tableRows: last.rows.length };
    return { blocks: blocksOf(text.slice(0, text.lastIndexOf("\n") + 1)) };
  }
  const source = all
    .slice(index)
    .map(({ raw }) => raw)
    .join("");
  const settled = withoutOpenMarkup(source);
  return { blocks: settled === source ? all : [...before, ...blocksOf(settled)] };
}
