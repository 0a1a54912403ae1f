import { stat } from "node:fs/promises";
import { checkUp, readCatalog, type SourceFile, withoutBodies } from "@wheelhouse/commands";
import { findCatalogFiles } from "@wheelhouse/core/catalog/find-catalog-files";
import { Walk } from "@wheelhouse/core/catalog/walk";
import { print } from "./print.ts";

/** The check-up of a folder, which is read as a worker reads a checkout. */
export async function check(dir: string, json = false): Promise<void> {
  const stats = await stat(dir).catch(() => undefined);
  if (!stats?.isDirectory()) throw new Error(`${dir} is not a folder. Give a repository's top folder.`);
  const walk = await Walk.of(dir);
  const files: SourceFile[] = [];
  for (const file of (await findCatalogFiles(walk)).files) {
    const content = await walk.read(file);
    if (content) files.push({ path: file.path, text: content.toString() });
  }
  const { catalog, problems } = readCatalog({ files, problems: walk.problems });
  const { entries } = withoutBodies(catalog);
  print(json ? JSON.stringify({ entries, problems }, null, 2) : checkUp(catalog, problems));
  if (problems.length > 0) process.exitCode = 1;
}
