import { readWords, type Word } from "./arguments.ts";
import { findPlaceholders, type Placeholder } from "./placeholders.ts";

// A body that repeats a long argument thousands of times would otherwise exhaust the server's memory.
const maxInserted = 8 * 1024 * 1024;
const overflowNote = "[arguments not repeated: the prompt is too long]";

/** Expands in one pass, and appends the words that no placeholder took. */
export function expandTemplate(body: string, argText: string, options: { argumentHint?: string } = {}): string {
  const { text, unused } = fill(body, findPlaceholders(body, options.argumentHint), argText);
  return unused ? `${text.trimEnd()}\n\n${unused}`.replace(/^\n\n/, "") : text;
}

export function fill(body: string, placeholders: Placeholder[], argText: string): { text: string; unused: string } {
  const words = readWords(argText);
  const taken = new Uint8Array(words.length);
  let tookAll = false;
  let inserted = 0;

  function valueFor({ filling }: Placeholder): string {
    if (filling.type === "literal") return filling.text;
    if (inserted > maxInserted) return overflowNote;
    if (filling.type === "typed") {
      tookAll = true;
      return argText;
    }
    taken.fill(1, filling.from, filling.to);
    return joined(words.slice(filling.from, filling.to));
  }

  let text = "";
  let at = 0;
  for (const placeholder of placeholders) {
    const value = valueFor(placeholder);
    inserted += value.length;
    text += body.slice(at, placeholder.start) + value;
    at = placeholder.end;
  }
  return { text: text + body.slice(at), unused: tookAll ? "" : unusedText(argText, words, taken) };
}

function unusedText(argText: string, words: Word[], taken: Uint8Array): string {
  const last = taken.lastIndexOf(1);
  const skipped = joined(words.filter((_, index) => index < last && !taken[index]));
  const tail = argText.slice(words[last + 1]?.start ?? argText.length);
  return `${skipped} ${tail}`.trim();
}

function joined(words: Word[]): string {
  return words.map(({ value }) => value).join(" ");
}
