import { createReadStream, statSync } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { messageOf } from "@wheelhouse/core/refusal";
import type { z } from "zod";
import {
  formatVersion,
  frameBytesAtMost,
  type Header,
  headerSchema,
  type Manifest,
  manifestSchema,
  signature,
} from "./format.ts";

export type ArchiveRecord = { header: Header; body: AsyncIterable<Buffer> };
type Visit = (record: ArchiveRecord) => Promise<void> | void;

export const newerBackup = (path: string, version: unknown): Error =>
  new Error(`${path} is from a newer Wheelhouse (${version}). Update this one to restore it.`);

/** Hands each record to `visit`, which may leave its body unread. It resolves only if the whole file is sound. */
export async function readArchive(path: string, visit: Visit, signal?: AbortSignal): Promise<Manifest> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new Error(`There is no file ${path}.`);
  const stream = pipeline(createReadStream(path), createGunzip({ chunkSize: 256 * 1024 }), () => {});
  const chunks = stream[Symbol.asyncIterator]();
  const damaged = (why: string) =>
    new Error(`${path} is damaged, cut short or not a Wheelhouse backup (${why}). Use another copy.`);
  let held = Buffer.alloc(0);
  let isInBody = false;

  async function readMore(): Promise<boolean> {
    signal?.throwIfAborted();
    const { done, value } = await chunks.next().catch((error) => {
      throw error.code?.startsWith("Z_") ? damaged(messageOf(error)) : error;
    });
    if (!done) held = Buffer.concat([held, value]);
    return !done;
  }

  async function take(count: number): Promise<Buffer> {
    while (held.length < count) if (!(await readMore())) throw damaged("it ends early");
    const taken = held.subarray(0, count);
    held = held.subarray(count);
    return taken;
  }

  async function frame(): Promise<Buffer> {
    const length = (await take(4)).readUInt32BE();
    if (length > frameBytesAtMost) throw damaged("a record is too long");
    return take(length);
  }

  async function* body(): AsyncGenerator<Buffer> {
    while (isInBody) {
      const data = await frame();
      isInBody = data.length > 0;
      if (isInBody) yield data;
    }
  }

  async function nextHeader() {
    for await (const _unread of body());
    const text = (await frame()).toString();
    isInBody = true;
    try {
      return JSON.parse(text);
    } catch {
      throw damaged("a record cannot be read");
    }
  }

  function checked<T>(schema: z.ZodType<T>, header: unknown): T {
    const { data } = schema.safeParse(header);
    if (!data) throw damaged("a record is not valid");
    return data;
  }

  try {
    if (!(await take(signature.length)).equals(signature)) throw damaged("its signature is missing");
    const first = await nextHeader();
    if (first?.format > formatVersion) throw newerBackup(path, first.version);
    const manifest = checked(manifestSchema, first);
    for (let depth = 0; ; ) {
      const header = checked(headerSchema, await nextHeader());
      depth += Number(header.type === "folder") - Number(header.type === "leave");
      if (depth < 0 || (header.type === "end" && depth > 0)) throw damaged("its folders do not nest");
      if (header.type === "end") break;
      await visit({ header, body: body() });
    }
    // gzip compares its checksum only at the very end.
    while (await readMore()) held = Buffer.alloc(0);
    return manifest;
  } finally {
    stream.destroy();
  }
}
