import { redact } from "../tools/redact.ts";

/** Git repeats a line, cut short, after each @@. That goes too, since part of a secret would not be recognised. */
export const redactDiff = (diff: string, secrets: string[]): string =>
  secrets.length > 0 ? redact(diff.replace(/(^|\n)(@@ [^@\n]* @@)[^\n]*/g, "$1$2"), secrets) : diff;
