export type Range = { start: number; end: number };

// Any indentation counts, because fences in real files sit inside lists and quotations.
const fence = /^[\s>]*((?:[-*+]|\d+[.)])\s+)?(`{3,}|~{3,})/;

/** Each line with its line break, and whether it belongs to a code fence. An unclosed fence runs to the end. */
export function markFences(text: string): { line: string; fenced: boolean }[] {
  let open: string | undefined;
  return text.split(/(?<=\n)/).map((line) => {
    const [start = "", bullet, marks] = fence.exec(line) ?? [];
    if (!marks) return { line, fenced: open !== undefined };
    const info = line.slice(start.length).trim();
    if (open) {
      if (marks.startsWith(open) && !info && !bullet) open = undefined;
      return { line, fenced: true };
    }
    if (marks.startsWith("~") || !info.includes("`")) open = marks;
    return { line, fenced: open !== undefined };
  });
}

/** Inline code: from a run of backticks to the next run of the same length. */
export function codeSpans(text: string): Range[] {
  const runs = Array.from(text.matchAll(/`+/g), ({ index, 0: run }) => ({ start: index, end: index + run.length }));
  const nextEnd = new Map<number, number>();
  const candidates: Range[] = [];
  for (const { start, end } of runs.reverse()) {
    const close = nextEnd.get(end - start);
    if (close) candidates.push({ start, end: close });
    nextEnd.set(end - start, end);
  }
  const spans: Range[] = [];
  for (const span of candidates.reverse()) if (span.start >= (spans.at(-1)?.end ?? 0)) spans.push(span);
  return spans;
}

/** Replaces each range, given in order of its start, with `filler`. Ranges may overlap. */
export function blank(text: string, ranges: readonly Range[], filler: (length: number) => string = () => " "): string {
  let result = "";
  let at = 0;
  for (const { start, end } of ranges) {
    if (start >= at) result += text.slice(at, start) + filler(end - start);
    at = Math.max(at, end);
  }
  return result + text.slice(at);
}
