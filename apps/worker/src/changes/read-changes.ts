import { changeLimits } from "@wheelhouse/core/changes/limits";
import type { DiffRequest, Reader } from "@wheelhouse/core/changes/requests";
import type { ChangedFile, Changes } from "@wheelhouse/core/changes/types";
import { Refusal } from "@wheelhouse/core/refusal";
import { branchOf } from "@wheelhouse/core/repository/branch";
import { oneLine } from "@wheelhouse/core/text";
import { runInCheckout } from "../checkout/in-checkout.ts";
import { recordedBase } from "../checkout/recorded-base.ts";
import type { Output } from "../checkout/scripts/output.ts";
import { statusOf } from "../checkout/snapshots.ts";
import { redact } from "../tools/redact.ts";
import { namesOf, requireExactNames } from "./chosen-file.ts";
import { lastPush } from "./last-push.ts";
import { redactDiff } from "./redact-diff.ts";

/** The script compares `$from` with `$tree`. */
const compare = (reader: Reader, script: string, values = {}) =>
  runInCheckout(reader, `scan; find_fork; [ -n "$from" ] || from=$fork\n${script}`, {
    values: { ...values, from: reader.since?.tree ?? "" },
  });

const list = `
say "$head" "$fork" "$(git rev-parse "$from^{tree}")" "$tree" "$(git rev-list --count "$base..$head")"
git log -z -${changeLimits.commits} --format='%H%x00%an%x00%s' "$base..$head" --; say ""
git diff-tree -r -z --name-only "$head" "$tree"; say ""
git diff-tree -r -z -M --raw --numstat "$from" "$tree"; say ""
`;

/** Git prints a raw record for each file, and then in the same order a record of counts for each. */
function readFiles(output: Output, uncommitted: Set<string>): ChangedFile[] {
  const named: Pick<ChangedFile, "path" | "oldPath" | "status" | "version">[] = [];
  const counts: string[][] = [];
  for (let record = output.field(); record !== ""; record = output.field()) {
    if (record.startsWith(":")) {
      const [, mode, before = "", after = "", letter = ""] = record.split(" ");
      const version = `${before.slice(0, 10)} ${after.slice(0, 10)} ${mode}`;
      const oldPath = letter.startsWith("R") ? output.field() : undefined;
      named.push({ oldPath, path: output.field(), status: oldPath ? "renamed" : statusOf(letter), version });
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
  const [head, fork, from, to, ahead] = [output.id(), output.id(), output.id(), output.id(), Number(output.field())];
  const label = () => oneLine(redact(output.field(), secrets), 200);
  const commits = output.items((id) => ({ id, author: label(), subject: label() }));
  const uncommitted = new Set(output.list());
  const files = readFiles(output, uncommitted);
  const pushed = await lastPush(reader);
  return {
    branch: branchOf(reader.conversationId),
    base: { branch: (await recordedBase(reader)).branch, commit: fork },
    trees: { from, to },
    files: files.slice(0, changeLimits.files),
    fileCount: files.length,
    uncommitted: uncommitted.size > 0,
    commits,
    ahead,
    pushed: pushed?.commit === head,
    pullRequestUrl: pushed?.pullRequestUrl ?? null,
  };
}

// Git ends with 141 when head has had enough.
const diff = `
${requireExactNames}
git diff-tree -r -p -M "$from" "$tree" -- "$path" "$old_path" | head -c ${changeLimits.diffBytes + 1} || [ $? = 141 ]
`;

export async function readDiff(request: DiffRequest, secrets: string[]) {
  const { trees } = request;
  const file = namesOf(request);
  const output = trees
    ? await runInCheckout(request, diff, { values: { ...file, from: trees.from, tree: trees.to } })
    : await compare(request, diff, file);
  const { text, cut } = output.lines(changeLimits.diffBytes);
  return { diff: redactDiff(text, secrets), cut };
}

/** With secrets to hide, binary files are only named: git compresses their contents, where none would be found. */
export async function readPatch(reader: Reader, secrets: string[]): Promise<Buffer> {
  const hides = secrets.length > 0;
  const script = `git diff-tree -r -p -M --full-index ${hides ? "" : "--binary"} "$from" "$tree"`;
  const patch = (await compare(reader, script)).rest();
  if (patch.length === 0) throw new Refusal("Nothing has changed, so there is no patch.");
  return hides ? Buffer.from(redactDiff(patch.toString(), secrets)) : patch;
}
