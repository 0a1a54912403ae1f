import { markFences, type Range } from "../text/code.ts";

/** What stands in a placeholder's place: fixed text, the argument text as typed, or words counted from 0. */
type Filling = { type: "literal"; text: string } | { type: "typed" } | { type: "words"; from: number; to: number };
export type Placeholder = Range & { filling: Filling };

/** `shellName` is set for `$1`…`$9` and a bare `$@`, which shell, SQL and prices use too. */
type Candidate = Placeholder & { shellName?: string; fenced: boolean; named: boolean };

const pattern = /\\?\$(?:ARGUMENTS(?:\[(\d+)\]|(?![A-Za-z\d]|_[A-Z]))|@(?:\[(\d+)(?::(\d*))?\])?|([1-9]))/g;
const restOfAmount = /^(?:[.,]?\d|(?:[kmb]|mm|bn| [mb]illion|\/(?:mo|month|yr|year|hr|hour|day|week))\b)/i;

/** The placeholders of a command file, in order, without the `$1`s that are money or somebody else's code. */
export function findPlaceholders(body: string, argumentHint?: string): Placeholder[] {
  const candidates: Candidate[] = [];
  let offset = 0;
  for (const { line, fenced } of markFences(body)) {
    if (line.includes("$")) for (const found of candidatesIn(line, offset, fenced)) candidates.push(found);
    offset += line.length;
  }
  const inProse = new Set(candidates.filter(({ fenced }) => !fenced).map(({ shellName }) => shellName));
  const fencesTakeWords = Boolean(argumentHint) && !candidates.some(({ named }) => named);
  const live = candidates.filter(({ shellName }) => !shellName || fencesTakeWords || inProse.has(shellName));
  const countsUp = live.some(({ shellName }) => shellName === "$1" || shellName === "$2");
  return countsUp ? live : live.filter(({ shellName }) => !shellName || shellName === "$@");
}

/** The placeholders of a skill, where only `$ARGUMENTS` expands. */
export function findSkillPlaceholders(body: string): Placeholder[] {
  return findPlaceholders(body).filter(({ start, end }) => body.slice(start, end).includes("$ARGUMENTS"));
}

function* candidatesIn(line: string, offset: number, fenced: boolean): Generator<Candidate> {
  const awkFrom = awkStart(line);
  let previousEnd = -1;
  for (const match of line.matchAll(pattern)) {
    const { index, 0: written } = match;
    const end = index + written.length;
    const shellName = /^\$[1-9@]$/.test(written) ? written : undefined;
    if (shellName) {
      const glued = index !== previousEnd && /[A-Za-z\d]/.test(line.charAt(index - 1));
      const money = shellName !== "$@" && restOfAmount.test(line.slice(end, end + 10));
      if (glued || money || index >= awkFrom) continue;
    }
    previousEnd = end;
    const named = written.startsWith("$ARGUMENTS");
    yield { start: offset + index, end: offset + end, filling: fillingOf(match), shellName, fenced, named };
  }
}

/** Where a line's call of awk begins. Whole sentences before it are prose: `Audit $1. Run awk '{print $2}'.` */
function awkStart(line: string): number {
  const call = line.search(/\b[gmn]?awk\s/);
  if (call < 0) return Number.POSITIVE_INFINITY;
  return Array.from(line.slice(0, call).matchAll(/(?<=[^\s.])[.!?]\s/g)).at(-1)?.index ?? 0;
}

function fillingOf([written, index, start, length, digit]: RegExpMatchArray): Filling {
  if (written.startsWith("\\")) return { type: "literal", text: written.slice(1) };
  if (written === "$ARGUMENTS") return { type: "typed" };
  if (index) return { type: "words", from: Number(index), to: Number(index) + 1 };
  const from = Math.max(Number(digit ?? start ?? 1) - 1, 0);
  return { type: "words", from, to: from + (digit ? 1 : length ? Number(length) : Number.POSITIVE_INFINITY) };
}
