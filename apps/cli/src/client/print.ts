// A reader that has seen enough, as `head` has, is no fault. A full disk is.
process.stdout.on("error", ({ code }: NodeJS.ErrnoException) => {
  if (code === "EPIPE") return;
  console.error(`The output could not be written (${code}).`);
  process.exitCode = 1;
});

/** Models and repositories write what is printed, so a terminal is not handed their control characters. */
export function print(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  const shown = stream.isTTY ? text.replace(/[^\P{Cc}\n\t]/gu, "") : text;
  if (shown) stream.write(shown.endsWith("\n") ? shown : `${shown}\n`);
}
