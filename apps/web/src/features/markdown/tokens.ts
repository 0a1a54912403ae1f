import { Lexer, type Token, type Tokens } from "marked";
import { parseEntities } from "parse-entities";

/** The lexer's time grows faster than the text, so a longer one is shown as written. */
const formatAtMost = 200_000;

export function blocksOf(text: string): Token[] {
  const asWritten = [{ type: "html", raw: text, block: true }];
  try {
    return text.length > formatAtMost ? asWritten : Lexer.lex(text);
  } catch {
    // Thousands of nested quotes overflow the stack.
    return asWritten;
  }
}

export const decoded = (text: string): string => parseEntities(text, { nonTerminated: false });

export const isSafeLink = (href: string): boolean => /^(https?:\/\/|mailto:)/i.test(href);

export const languageOf = ({ lang }: Tokens.Code): string | undefined => lang?.split(/\s/)[0];
