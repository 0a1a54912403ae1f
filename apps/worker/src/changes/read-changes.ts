import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { FileChoice, Reader } from "@wheelhouse/core/changes/requests";
import { type ChangedFile, type Changes, changeLimits } from "@wheelhouse/core/changes/types";
import { Refusal } from "@wheelhouse/core/refusal";
import { oneLine } from "@wheelhouse/core/text";
import { branchOf, type Checkout, pathsOf } from "../checkout/paths.ts";
import { recordedBase } from "../checkout/recorded-base.ts";
import type { Output } from "../checkout/scripts/output.ts";
import { runScript } from "../checkout/scripts/run-script.ts";
import { statusOf } from "../checkout/snapshots.ts";
import { redact } from "../tools/redact.ts";

/** Holds the commit that was last pushed. */
export const pushedFile = (checkout: Checkout): string => join(pathsOf(checkout).state, "pushed");

/** The script compares `$from` with `$tree`. */
const compare = (reader: Reader, script: string, values = {}) =>
  runScript(reader, `scan; find_fork; [ -n "$from" ] || from=$fork\n${script}`, {
    values: { ...values, from: reader.since?.tree ?? "" },
  });

const list = `
say "$head" "$fork" "$(git rev-list --count "$base..$head")"
git log -z -${changeLimits.commits} --format='%H%x00%an%x00%s' "$base..$head" --; say ""
git diff-tree -r -z --name-only "$head" "$tree"; say ""
git diff-tree -r -z -M --raw --numstat "$from" "$tree"; say ""
`;

/** Git prints a raw record for each file, and then in the same order a record of counts for each. */
function readFiles(output: Output, uncommitted: Set<string>): ChangedFile[] {
  const named: Pick<ChangedFile, "path" | "oldPath" | "status">[] = [];
  const counts: string[][] = [];
  for (let record = output.field(); record !== ""; record = output.field()) {
    if (record.startsWith(":")) {
      const letter = record.split(" ")[4] ?? "";
      if (letter.startsWith("R")) named.push({ oldPath: output.field(), path: output.field(), status: "renamed" });
      else named.push({ path: output.field(), status: statusOf(letter) });
    } else {
      if (named[counts.length]?.oldPath) for (const _ of ["old path", "new path"]) output.field();
      counts.push(record.split("\t", 2));
    }
  }
  return named.map((file, index) => {
    const [added, removed] = counts[index] ?? [];
    return {
      ...file,
      added: Number(added) || 0,
      removed: Number(removed) || 0,
      binary: added === "-",
      uncommitted: uncommitted.has(file.path) || uncommitted.has(file.oldPath ?? ""),
    };
  });
}

export async function readChanges(reader: Reader, secrets: string[]): Promise<Changes> {
  const output = await compare(reader, list);
  const [head, fork, ahead] = [output.id(), output.id(), Number(output.field())];
  const label = () => oneLine(redact(output.field(), secrets), 200);
  const commits = output.items((id) => ({ id, author: label(), subject: label() }));
  const uncommitted = new Set(output.list());
  const files = readFiles(output, uncommitted);
  return {
    branch: branchOf(reader.conversationId),
    base: { branch: (await recordedBase(reader)).branch, commit: fork },
    files: files.slice(0, changeLimits.files),
    fileCount: files.length,
    uncommitted: uncommitted.size > 0,
    commits,
    ahead,
    pushed: existsSync(pushedFile(reader)) && (await readFile(pushedFile(reader), "utf8")) === head,
  };
}

// Git ends with 141 when head has had enough.
const diff = `
git diff-tree -r -p -M "$from" "$tree" -- "$path" "$old_path" | head -c ${changeLimits.diffBytes + 1} || [ $? = 141 ]
`;

export async function readDiff(request: Reader & FileChoice, secrets: string[]) {
  const { path, oldPath = path } = request;
  const { text, cut } = (await compare(request, diff, { path, old_path: oldPath })).lines(changeLimits.diffBytes);
  // Git repeats a line, cut short, after each @@, and part of a secret would not be recognised.
  const shown = secrets.length > 0 ? text.replace(/(^|\n)(@@ [^@\n]* @@)[^\n]*/g, "$1$2") : text;
  return { diff: redact(shown, secrets), cut };
}

export async function readPatch(reader: Reader): Promise<Buffer> {
  const patch = (await compare(reader, `print_patch "$from" "$tree"`)).rest();
  if (patch.length === 0) throw new Refusal("Nothing has changed, so there is no patch.");
  return patch;
}
