export type Word = { value: string; start: number };

/** Quotes group only when they open at the start of a word and close at the end of one, so `don't` is a word. */
export function readWords(text: string): Word[] {
  const closers = new Map([
    ['"', /"(?!\S)/g],
    ["'", /'(?!\S)/g],
    ["“", /”(?!\S)/g],
  ]);
  const words: Word[] = [];
  const next = /\S+/g;
  for (let match = next.exec(text); match; match = next.exec(text)) {
    const start = match.index;
    const closer = closers.get(text.charAt(start));
    if (closer) closer.lastIndex = start + 1;
    const close = closer?.exec(text);
    if (close) next.lastIndex = close.index + 1;
    // A quote that does not close from here closes from nowhere later, and searching again would be quadratic.
    else closers.delete(text.charAt(start));
    words.push({ value: close ? text.slice(start + 1, close.index) : match[0], start });
  }
  return words;
}

/** The words of an argument text, for an exec entry's `"$@"` and an MCP prompt's arguments. */
export function splitArguments(argText: string): string[] {
  return readWords(argText).map(({ value }) => value);
}
