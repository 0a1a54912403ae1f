import { blank, codeSpans, markFences, type Range } from "./code.ts";

// In a chat, people open and close fences at the end of a line of text too.
const textBeforeFence = /^[^`\r\n\u2028\u2029]+(?=`{3,}[\w-]*$)/gm;
const stackFrame = /^\s*(?:at\s.*:\d+\)?\s*$|File ".*", line \d)/s;

/** What a person says in a message: without code, stack frames, and XML elements and comments. */
export function proseOf(text: string): string {
  const unfenced = markFences(text.replace(textBeforeFence, "$&\n"))
    .map(({ line, fenced }) => (fenced || stackFrame.test(line) ? "\n" : line))
    .join("");
  const withoutCode = unfenced
    .split(/\n[^\S\n]*\n/)
    .map((paragraph) => blank(paragraph, codeSpans(paragraph)))
    .join("\n\n");
  const withoutComments = withoutCode.replace(/<!--.*?(?:-->|$)/gs, " ");
  return blank(withoutComments, elements(withoutComments));
}

/** Every tag, and all that lies between a pair. A tag that never closes, as in `List<String>`, hides only itself. */
function elements(text: string): Range[] {
  const ranges: Range[] = [];
  const unclosed = new Map<string, Range[]>();
  for (const { index, 0: tag, 1: closing, 2: name = "" } of text.matchAll(
    /<(\/?)([a-z_][\w:.-]*)(?:\s[^<>]*|\/)?>/gi,
  )) {
    const range = { start: index, end: index + tag.length };
    ranges.push(range);
    const open = unclosed.get(name.toLowerCase()) ?? [];
    unclosed.set(name.toLowerCase(), open);
    const opener = closing ? open.pop() : undefined;
    if (opener) opener.end = range.end;
    else if (!closing && !tag.endsWith("/>")) open.push(range);
  }
  return ranges;
}
