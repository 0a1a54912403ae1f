import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";

/** The text of a file or, for `-`, of standard input. It stops reading at the limit, so an endless pipe ends too. */
export async function readText(file: string, bytesAtMost: number): Promise<string> {
  const name = file === "-" ? "Standard input" : file;
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of file === "-" ? process.stdin : createReadStream(file)) {
      bytes += chunk.length;
      if (bytes > bytesAtMost) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw new Error(`${name} could not be read (${(error as NodeJS.ErrnoException).code}). Give a text file's path.`);
  }
  if (bytes > bytesAtMost)
    throw new Error(`${name} is over the limit of ${Math.round(bytesAtMost / 1e6)} MB. Shorten it.`);
  const content = Buffer.concat(chunks);
  if (!isUtf8(content)) throw new Error(`${name} is not UTF-8 text. Save it as UTF-8.`);
  return new TextDecoder().decode(content);
}
