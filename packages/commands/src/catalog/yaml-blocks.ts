import { isMap, isScalar, LineCounter, type Node, type Pair, parseDocument } from "yaml";
import { indentOf, isBlankOrComment } from "../text/saved-text.ts";

/** A key with all that is indented under it. `line` is the number of its first line. */
export type Block = { line: number; lines: string[]; key: string };

/** Cuts YAML at its outermost keys, so that a syntax error spoils one block and not its neighbours. */
export function splitBlocks(lines: string[], firstLine: number): Block[] {
  const blocks: Block[] = [];
  let margin = Number.POSITIVE_INFINITY;
  for (const [index, text] of lines.entries()) {
    if (!isBlankOrComment(text) && indentOf(text) <= margin && !/^\s*[}\]]/.test(text)) {
      // A line that is out by a space must not swallow the well-placed keys after it.
      if (blocks.length === 0 || /^(?:---|%)/.test(blocks.at(-1)?.key ?? "")) margin = indentOf(text);
      const key = (text.split(/:(?!\S)/, 1)[0] ?? "").trim().replace(/^["'“‘]|["'”’]$/g, "");
      blocks.push({ line: firstLine + index, lines: [text], key });
    } else blocks.at(-1)?.lines.push(text);
  }
  return blocks;
}

export type Parsed = { root: unknown; lineOf: (node: unknown) => number } | { error: string; line: number };

/** Every scalar stays a string, so `command: true` is the program of that name. */
export function parseBlock({ line, lines }: Pick<Block, "line" | "lines">): Parsed {
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0) => line + Math.min(lineCounter.linePos(offset).line, lines.length) - 1;
  const options = { schema: "failsafe", uniqueKeys: false, prettyErrors: false, lineCounter };
  try {
    const { contents, errors, warnings } = parseDocument(`${lines.join("\n")}\n`, options);
    // An unknown tag is only a warning, but `command: !grep x` would lose its first word.
    const error = errors[0] ?? warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
    if (error) return { error: error.message, line: lineAt(error.pos[0]) };
    return { root: contents, lineOf: (node) => lineAt((node as Node | null)?.range?.[0]) };
  } catch (error) {
    if (error instanceof RangeError) return { error: "It is nested too deeply", line };
    throw error;
  }
}

export function pairsOf(node: unknown): Pair[] {
  return isMap(node) ? node.items : [];
}

export function stringOf(node: unknown): string {
  return isScalar(node) ? String(node.value ?? "").trim() : "";
}
