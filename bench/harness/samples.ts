import { range } from "./timing.ts";

/** A hundred files to a folder. */
export const filePath = (index: number): string => `src/part-${Math.floor(index / 100)}/file-${index}.txt`;

export const fileText = (index: number): string => `A line of file ${index}.\n`.repeat(20);

/** The files of a repository, for `makeRepository` or `withWheelhouse`. */
export const sampleFiles = (count: number): Record<string, string> =>
  Object.fromEntries(range(count).map((index) => [filePath(index), fileText(index)]));

/** 200 characters of a seeded history. */
export const messageText = (index: number): string =>
  `Seeded message ${index}: `.padEnd(200, "the parser drops the last line of a file. ");
