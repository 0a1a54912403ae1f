import { proseOf } from "../text/prose.ts";

export type Keyword = "ultrathink" | "orchestrate";

// These scripts put no spaces between words, so their characters are boundaries.
const cjk = "[\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{scx=Hangul}]";
const letter = `(?:(?!${cjk})[\\p{L}\\p{N}\\p{M}_])`;

const codeBefore = `${letter}|[-/\\\\$@#=&%+]|(?<!\\.)\\.|::|->|${letter}[:(\\[?]`;
const codeAfter = `${letter}|[-/\\\\([<=@]|::|[.:]${letter}`;
const keyword = `(?<!${codeBefore})(?:ultrathink|orchestrate)(?!${codeAfter})`;

const name = `${cjk}{1,64}|${letter}(?:[.-]?${letter}){0,63}`;
// A slash after the name makes it a path or a scoped package.
const mention = `(?<!${letter}|[/\\\\@+-]|${letter}\\.)@(${name})(?![.-]?${letter}|[/@])`;

/** The magic keywords in what a person typed: each once, in order of appearance. */
export function findKeywords(text: string): Keyword[] {
  if (!/ultrathink|orchestrate/.test(text)) return [];
  return [...new Set(proseOf(text).match(new RegExp(keyword, "gu")))] as Keyword[];
}

/** The `@names` in what a person typed, without the `@`: each once, in order of appearance. */
export function findMentions(text: string): string[] {
  if (!text.includes("@")) return [];
  const found = proseOf(text).match(new RegExp(mention, "gu")) ?? [];
  return [...new Set(found.map((written) => written.slice(1).normalize("NFC")))];
}
