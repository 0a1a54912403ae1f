import type { Problem } from "../catalog/types.ts";

export const limits = { fileBytes: 1024 * 1024, files: 10_000 };

/** Records a problem in the file that is being read. */
export type Report = (message: string, line?: number) => void;

export function reportTo(problems: Problem[], path: string, prefix = ""): Report {
  return (message, line) => problems.push({ path, ...(line && { line }), message: prefix + message });
}

/** A file's lines, whichever editor saved it; nothing when it cannot be read. */
export function readLines(text: string, report: Report): string[] | undefined {
  if (text.length * 3 > limits.fileBytes && new TextEncoder().encode(text).length > limits.fileBytes) {
    report("The file is larger than the limit of 1 MB. Shorten it, or move the bulk to a file that it points to.");
    return undefined;
  }
  if (text.includes("\0")) {
    report("The file is not UTF-8 text. Save it as UTF-8.", 1);
    return undefined;
  }
  const lines = text.replace(/^\ufeff+/, "").split(/\r\n?|\n/);
  const damaged = lines.findIndex((line) => line.includes("\ufffd"));
  if (damaged >= 0) report("A character could not be read. Retype it and save the file as UTF-8.", damaged + 1);
  return lines;
}

export function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

export function isBlankOrComment(line: string): boolean {
  return /^\s*(?:#|$)/.test(line);
}

/** Word processors and phones curl the quotes around a value, and YAML then takes them for part of it. */
export function withoutCurlyQuotes(value: string): string {
  return /^(?:“[^“”]*”|‘[^‘]*’)$/.test(value) ? value.slice(1, -1) : value;
}
