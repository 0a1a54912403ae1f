import { objectId, type Snapshot } from "@wheelhouse/core/changes/types";
import { runInCheckout } from "./in-checkout.ts";
import type { Checkout } from "./paths.ts";
import type { Output } from "./scripts/output.ts";

export type { Snapshot };

export type ChangedPath = { path: string; status: "added" | "modified" | "deleted" };

export const readSnapshot = (output: Output): Snapshot => ({ id: output.id(), tree: output.id(), head: output.id() });

export const statusOf = (letter: string): ChangedPath["status"] =>
  letter === "A" ? "added" : letter === "D" ? "deleted" : "modified";

/** Records the files that are not ignored, and where HEAD is. It writes nothing into the checkout, and needs no lease. */
export const takeSnapshot = async (checkout: Checkout): Promise<Snapshot> =>
  readSnapshot(await runInCheckout(checkout, "scan; say_snapshot"));

const recordBeforeRestore = `
scan
{ branch_in "$id"; notes_in "$id" branch; } | while read -r name _; do
  if [ "$name" != "$ref" ]; then note_branch "$name"; fi
done >"$tmp/notes"
target=$(files_in "$id")
git diff-tree -r -z --name-only --diff-filter=A --ignore-submodules "$tree" "$target" |
  while next path; do in_the_way "$path"; done >"$tmp/overwritten"
# A folder that stops being a submodule holds ordinary files from then on, which a further move would remove.
git diff-tree -r -z --diff-filter=DT "$tree" "$target" | while IFS=' ' read -r -d '' was _ && next path; do
  if [ "$was" = :160000 ] && [ -e "$path/.git" ]; then say "$path"; fi
done >"$tmp/unlinked"
if [ -s "$tmp/unlinked" ]; then forget <"$tmp/unlinked"; add_untracked 1; fi
if [ -s "$tmp/overwritten" ] || [ -s "$tmp/unlinked" ]; then
  git update-index -z --add --replace --stdin <"$tmp/overwritten"
  git write-tree | sed 's/^/files /' >>"$tmp/notes"
fi
say_snapshot
`;

/** A snapshot that also holds what restoring `next` puts at risk: ignored files, submodules' files and other branches. */
export const takeSnapshotBefore = async (checkout: Checkout, next: Snapshot): Promise<Snapshot> =>
  readSnapshot(await runInCheckout(checkout, recordBeforeRestore, { values: { id: objectId.parse(next.id) } }));

const restore = `
require_plain_git
scan
write_files "$(files_in "$id")"
notes_in "$id" branch | while read -r ref tip; do move_head "$tip"; done
ref=$(branch_in "$id")
move_head "$commit"
reset_index "$commit"
index_only "$commit" "$id" | stage
rm -rf "\${unfinished[@]}" "$state/writing" "$state/merged"
for archive in $(notes_in "$id" unfinished); do
  git cat-file blob "$archive" >"$tmp/unfinished.tar"
  tar -xf "$tmp/unfinished.tar" --no-same-owner
  if [ -f .git/index ]; then edit_index -q --unmerged --ignore-submodules --refresh; fi
done
`;

/** Puts back the files, the branch, its commit, and a merge or rebase that was under way. Ignored files stay. */
export async function restoreSnapshot(checkout: Checkout, { id, head }: Snapshot): Promise<void> {
  await runInCheckout(checkout, restore, {
    writes: true,
    values: { id: objectId.parse(id), commit: objectId.parse(head) },
  });
}

/** A rename is a deletion and an addition. */
export async function changedBetween(checkout: Checkout, fromTree: string, toTree: string): Promise<ChangedPath[]> {
  if (fromTree === toTree) return [];
  const values = { from: objectId.parse(fromTree), to: objectId.parse(toTree) };
  const output = await runInCheckout(checkout, `git diff-tree -r -z --name-status "$from" "$to"; say ""`, { values });
  return output.items((letter) => ({ path: output.field(), status: statusOf(letter) }));
}

const showFile = `
git cat-file -e "$tree^{tree}"
if [ "$(git cat-file -t "$tree:$path" 2>/dev/null)" = blob ]; then say file; git cat-file blob "$tree:$path"; else say none; fi
`;

/** Null where the tree has no file at the path. */
export async function fileAt(checkout: Checkout, tree: string, path: string): Promise<string | null> {
  const output = await runInCheckout(checkout, showFile, { values: { tree: objectId.parse(tree), path } });
  return output.field() === "file" ? output.rest().toString() : null;
}
