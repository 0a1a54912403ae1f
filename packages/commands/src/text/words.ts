/** The form in which names are compared: any letter case, and accents however the file system stored them. */
export function fold(name: string): string {
  return name.toLowerCase().normalize("NFC");
}

/** The first word of a text that starts with one, and the trimmed rest. */
export function splitFirstWord(text: string): [word: string, rest: string] {
  const end = text.search(/\s/);
  return end < 0 ? [text, ""] : [text.slice(0, end), text.slice(end).trim()];
}

/** One line of at most `max` characters. */
export function clip(text: string, max = 60): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length <= max ? line : `${line.slice(0, max - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Joins the parts of a preview, leaving out those that are absent. */
export function dotted(...parts: (string | false | 0 | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}
