import type { FileHandle } from "node:fs/promises";
import { saveImage } from "@wheelhouse/core/blobs/images";
import { limits } from "@wheelhouse/core/limits";
import { Refusal } from "@wheelhouse/core/refusal";
import { readTool } from "@wheelhouse/core/tools/definitions";
import { atPlace, readStart, withFile } from "./checkout-files.ts";
import { implement } from "./tool.ts";

const imageName = /\.(png|jpe?g|gif|webp|avif|tiff?)$/i;
// Leaves room for the note that says how to go on.
const partBytes = limits.toolResultBytes - 200;
const skippedBytesAtMost = 200_000_000;
const newline = 10;

export const read = implement(readTool, ({ path, offset, limit = Number.POSITIVE_INFINITY }, { dir, spaceId }) =>
  atPlace(dir, path, (place) =>
    withFile(place, async (file, size) => {
      if (!imageName.test(path)) return readLines(file, size, place.path, offset || 1, limit);
      if (size > limits.attachmentBytes) {
        throw new Refusal(`${path} is over the limit of ${limits.attachmentBytes / 1e6} MB. Scale it down first.`);
      }
      const image = await saveImage(spaceId, place.path, await readStart(file, size));
      return { text: `${place.path}, shown at ${image.width} × ${image.height} pixels.`, images: [image] };
    }),
  ),
);

async function readLines(file: FileHandle, size: number, path: string, first: number, limit: number) {
  if (size === 0) return `${path} is empty.`;
  const start = await startOfLine(file, size, path, first);
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(partBytes), 0, partBytes, start);
  const part = buffer.subarray(0, bytesRead);
  if (part.includes(0)) throw new Refusal(`${path} is a binary file of ${size} bytes. Inspect it with bash.`);

  let end = 0;
  let lines = 0;
  for (; lines < limit && end < part.length; lines++) {
    const next = part.indexOf(newline, end) + 1;
    if (next === 0 && start + part.length < size) break;
    end = next || part.length;
  }
  const text = new TextDecoder().decode(part.subarray(0, end || part.length));
  if (lines === 0)
    return `${text}\n[Line ${first} is longer than this; see the rest with bash. Next: offset ${first + 1}.]`;
  if (start + end >= size) return text;
  return `${text}[Lines ${first}-${first + lines - 1} of a file of ${size} bytes. Go on with offset ${first + lines}.]`;
}

async function startOfLine(file: FileHandle, size: number, path: string, wanted: number): Promise<number> {
  if (wanted === 1) return 0;
  const buffer = Buffer.allocUnsafe(2 ** 18);
  let line = 1;
  for (let position = 0; position < size; position += buffer.length) {
    if (position > skippedBytesAtMost) {
      throw new Refusal(`Line ${wanted} is not in the first ${skippedBytesAtMost / 1e6} MB of ${path}. Use bash.`);
    }
    const chunk = buffer.subarray(0, (await file.read(buffer, 0, buffer.length, position)).bytesRead);
    for (let at = chunk.indexOf(newline) + 1; at > 0 && position + at < size; at = chunk.indexOf(newline, at) + 1) {
      if (++line === wanted) return position + at;
    }
  }
  throw new Refusal(`${path} ends at line ${line}. Use a lower offset.`);
}
