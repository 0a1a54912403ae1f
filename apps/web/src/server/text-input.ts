import { z } from "zod";

/** A name for something: one short line. `what` starts the sentence of a refusal. */
export const label = (what: string) =>
  z
    .string()
    .trim()
    .min(1, `${what} cannot be empty.`)
    .max(80, `${what} has 80 characters at most.`)
    .regex(/^\P{Cc}*$/u, `${what} is one line of text.`);

/** Any number of lines. Neither Postgres nor a process's environment can hold a NUL. */
export const longText = (what: string, length: number) =>
  z
    .string()
    .max(length, `${what} can have ${length.toLocaleString("en-US")} characters at most.`)
    .refine((text) => !text.includes("\0"), `${what} cannot hold a NUL character.`);
