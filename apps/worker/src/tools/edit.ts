import { isUtf8 } from "node:buffer";
import { limits } from "@wheelhouse/core/limits";
import { Refusal } from "@wheelhouse/core/refusal";
import { editTool, writeTool } from "@wheelhouse/core/tools/definitions";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { atPlace, ignoring, type Place, readStart, replaceFile, withFile } from "./checkout-files.ts";
import { redact } from "./redact.ts";
import { replaceOnce } from "./replace-once.ts";
import { implement } from "./tool.ts";

const editableBytes = 10_000_000;
const diffChars = 4 * limits.toolResultBytes;

export const write = implement(writeTool, async ({ path, content }, { dir, secrets }) => {
  if (path.endsWith("/")) throw new Refusal(`${path} names a folder. Write a file in it, which makes the folder too.`);
  async function writeAt(place: Place) {
    const before = await contentOf(place).catch(ignoring("ENOENT"));
    const after = Buffer.from(Buffer.isBuffer(before) ? inPlaceOf(before, content, secrets) : content);
    await replaceFile(place, after);
    const kept = after.equals(Buffer.from(content)) ? "" : " It keeps its line endings and any byte order mark.";
    const text = `${before === undefined ? "Created" : "Replaced"} ${place.path} (${after.length} bytes).${kept}`;
    return { text, ...(before !== "too large" && diffOf(place.path, before, after)) };
  }
  return atPlace(dir, path, writeAt, { makeFolders: true });
});

/** A model that writes a file back from what it read cannot repeat what `read` did not show it. */
function inPlaceOf(file: Buffer, content: string, secrets: string[]): string {
  if (file.includes(0)) return content;
  const old = file.toString();
  const refuse = (standIn: string, meaning: string) =>
    new Refusal(`Not written: ${standIn} stands for ${meaning}, which would be lost. Use edit on the other parts.`);
  if (content.includes("\uFFFD") && !isUtf8(file)) throw refuse("\uFFFD", "a byte that is not UTF-8");
  if (content.includes("[redacted]") && redact(old, secrets) !== old) throw refuse("[redacted]", "a secret");
  const isCrlf = old.includes("\r\n") && !/(?<!\r)\n/.test(old);
  const text = isCrlf ? content.replace(/\r?\n/g, "\r\n") : content;
  return old.startsWith("\uFEFF") && !text.startsWith("\uFEFF") ? `\uFEFF${text}` : text;
}

export const edit = implement(editTool, ({ path, oldText, newText }, { dir }) =>
  atPlace(dir, path, async (place) => {
    const before = await contentOf(place);
    if (before === "too large") throw new Refusal(`${path} is over ${editableBytes / 1e6} MB. Change it with bash.`);
    const after = replaceOnce(before, oldText, newText);
    await replaceFile(place, after);
    return { text: `Edited ${place.path}.`, ...diffOf(place.path, before, after) };
  }),
);

async function contentOf(place: Place): Promise<Buffer | "too large"> {
  // Where no sandbox works, a hook or a setting written there would run without anyone's approval.
  if (/(^|\/)\.git(\/|$)/i.test(place.path)) throw new Refusal(`${place.path} is git's own. Use git through bash.`);
  return withFile(place, async (file, size) => (size > editableBytes ? "too large" : readStart(file, size)));
}

/** Nothing for a change that is binary, or too large to work out quickly or to show. */
function diffOf(path: string, before: Buffer | undefined, after: Buffer): { diff?: string } {
  if (before?.includes(0) || after.includes(0) || before?.equals(after)) return {};
  const oldName = before ? `a/${path}` : "/dev/null";
  const diff = createTwoFilesPatch(oldName, `b/${path}`, `${before ?? ""}`, `${after}`, undefined, undefined, {
    context: 3,
    timeout: 250,
    headerOptions: FILE_HEADERS_ONLY,
  });
  return diff && diff.length <= diffChars ? { diff } : {};
}
