import { isAscii, isUtf8 } from "node:buffer";
import { Refusal } from "@wheelhouse/core/refusal";

const withLf = (text: string) => text.replaceAll("\r\n", "\n");
// In latin1 each byte is one character, so bytes that are not UTF-8 pass through untouched.
const asBytes = (text: string) => withLf(Buffer.from(text).toString("latin1"));
const lineAt = (text: string, index: number) => text.slice(0, index).split("\n").length;

/** Replaces the one place where `oldText` occurs, whatever its line endings, and changes no other byte. */
export function replaceOnce(file: Buffer, oldText: string, newText: string): Buffer {
  const source = file.toString("latin1");
  const [flat, from, to] = [withLf(source), asBytes(oldText), asBytes(newText)];
  if (from === to) throw new Refusal("oldText and newText are the same, so nothing would change.");
  const index = flat.indexOf(from);
  if (index < 0) throw new Refusal(`oldText is not in the file. ${hintFor(flat, from, oldText)}`);
  const second = flat.indexOf(from, index + 1);
  if (second >= 0) {
    throw new Refusal(
      `oldText occurs more than once, first at lines ${lineAt(flat, index)} and ${lineAt(flat, second)}. ` +
        "Add surrounding lines until it is unique.",
    );
  }

  // What both texts share stays as it is, even in a file with mixed endings.
  const shorter = Math.min(from.length, to.length);
  let [head, tail] = [0, 0];
  while (head < shorter && from[head] === to[head]) head++;
  while (head + tail < shorter && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  const start = advance(source, 0, index + head);
  const end = advance(source, start, from.length - head - tail);

  const nextBreak = source.indexOf("\n", start);
  const nearestBreak = nextBreak < 0 ? source.lastIndexOf("\n") : nextBreak;
  const middle = to.slice(head, to.length - tail).replaceAll("\n", source[nearestBreak - 1] === "\r" ? "\r\n" : "\n");
  if (!isAscii(Buffer.from(middle)) && !isUtf8(file)) {
    throw new Refusal("The file is not UTF-8, and newText would mix encodings. Keep to ASCII, or use iconv in bash.");
  }
  return Buffer.from(source.slice(0, start) + middle + source.slice(end), "latin1");
}

/** The position `count` characters after `start`, with CRLF counting as one. */
function advance(source: string, start: number, count: number): number {
  let end = start + count;
  for (let at = source.indexOf("\r\n", start); at >= 0 && at < end; at = source.indexOf("\r\n", at + 2)) end++;
  return end;
}

function hintFor(flat: string, from: string, oldText: string): string {
  if (flat.includes("\0")) return "It is a binary file or UTF-16. Change it with bash.";
  if (oldText.includes("\uFFFD"))
    return "Each \uFFFD stands for bytes that are not UTF-8; choose a passage without one.";
  if (oldText.includes("[redacted]")) return "[redacted] stands for a secret; choose a passage without one.";
  const squeeze = (text: string) => text.replace(/\s+/g, "");
  if (squeeze(flat).includes(squeeze(from))) return "A passage differs only in whitespace; copy it exactly.";
  const firstLine = flat.indexOf(from.trim().split("\n")[0] ?? "");
  const near = firstLine < 0 ? "" : `Its first line is at line ${lineAt(flat, firstLine)}, but the rest differs. `;
  return `${near}Read the file again and copy the passage exactly.`;
}
