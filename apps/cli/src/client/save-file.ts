import { type FileHandle, open, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, parse, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { config } from "@wheelhouse/core/config";
import { makeFolder } from "@wheelhouse/core/make-folder";

/** Creates the file, or where that name is taken, the first free one of `name-2`, `name-3` and so on. */
async function createNew(wanted: string): Promise<{ path: string; file: FileHandle }> {
  const { dir, name, ext } = parse(wanted);
  for (let number = 1; ; number++) {
    const path = number === 1 ? wanted : join(dir, `${name}-${number}${ext}`);
    try {
      return { path, file: await open(path, "wx") };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}

/** Downloads a file from the server and returns where it is. `out` is a folder, unless it ends in `.html`. */
export async function saveFile(
  source: { name: string; path: string },
  out = join(homedir(), "Documents", "Wheelhouse", "exports"),
): Promise<string> {
  const query = new URLSearchParams({ zone: new Intl.DateTimeFormat().resolvedOptions().timeZone });
  const response = await fetch(`${config.url}${source.path}?${query}`, {
    headers: { authorization: `Bearer ${process.env.WHEELHOUSE_TOKEN?.trim()}` },
  });
  if (!response.ok || !response.body) {
    throw new Error(`The server did not send the file (${response.status}). ${await response.text()}`);
  }
  const wanted = /\.html?$/i.test(out) ? resolve(out) : resolve(out, basename(source.name));
  makeFolder(dirname(wanted));
  const { path, file } = await createNew(wanted).catch(({ code }: NodeJS.ErrnoException) => {
    throw new Error(`${wanted} could not be made (${code}). Give --out a folder, or a file that ends in .html.`);
  });
  try {
    await pipeline(response.body, file.createWriteStream());
  } catch (error) {
    // Half an export would pass for a whole one.
    await rm(path, { force: true });
    throw error;
  }
  return path;
}
