/** Models and repositories write what is printed, so a terminal is not handed their control characters. */
export function print(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  const shown = stream.isTTY ? text.replace(/[^\P{Cc}\n\t]/gu, "") : text;
  if (shown) stream.write(shown.endsWith("\n") ? shown : `${shown}\n`);
}
