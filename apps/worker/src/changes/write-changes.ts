import type { FileChoice, Update, UpdateRequest, Writer } from "@wheelhouse/core/changes/requests";
import { Refusal } from "@wheelhouse/core/refusal";
import { fetchBase, type SpaceRepository } from "../checkout/mirror.ts";
import { recordBase } from "../checkout/recorded-base.ts";
import { readConflict } from "../checkout/scripts/merging.ts";
import { runScript } from "../checkout/scripts/run-script.ts";
import { namesOf, requireExactNames } from "./chosen-file.ts";

export const authoredBy = ({ by }: Writer) => ({ GIT_AUTHOR_NAME: by.name, GIT_AUTHOR_EMAIL: by.email });

const revert = String.raw`
scan
find_fork
from=$fork
${requireExactNames}
git diff-tree -r -z "$tree" "$fork" -- "$path" "$old_path" |
  while IFS=' ' read -r -d '' _ mode _ blob _ && next name; do
    if [ "$name" = "$path" ] || [ "$name" = "$old_path" ]; then say "$mode $blob"$'\t'"$name"; fi
  done >"$tmp/entries"
if [ ! -s "$tmp/entries" ]; then refuse "This file does not differ from the base, so there is nothing to revert."; fi
ln "$tmp/index" "$tmp/reverted"
with_index "$tmp/reverted" update-index -z --index-info <"$tmp/entries"
target=$(with_index "$tmp/reverted" write-tree)
git diff-tree -r -z --name-only --diff-filter=D "$tree" "$target" >"$tmp/lost"
while next name; do
  if [ "$name" != "$path" ] && [ "$name" != "$old_path" ]; then refuse "$name is in this file's way. Revert that first."; fi
done <"$tmp/lost"
stop_at_ignored_files "$target"
apply_tree "$target"
say clean
`;

export async function revertToBase(request: Writer & FileChoice, signal: AbortSignal): Promise<void> {
  const output = await runScript(request, revert, { writes: true, values: namesOf(request), signal });
  if (readConflict(output)) {
    throw new Refusal("Reverting this would overwrite files that git ignores. Have them moved first.", "CONFLICT");
  }
}

const commit = `
require_settled_git
scan
if git diff-tree --quiet -r "$head" "$tree"; then refuse "There is nothing to commit."; fi
commit=$(git commit-tree "$tree" -p "$head" -m "$message")
move_head "$commit"
reset_index "$commit"
say "$commit"
`;

export async function commitAll(request: Writer & { message: string }, signal: AbortSignal): Promise<string> {
  const values = { ...authoredBy(request), message: request.message };
  return (await runScript(request, commit, { writes: true, values, signal })).id();
}

// Only the present files can conflict, so a conflict is gone once they are put right, whatever was committed before.
// Where the commits conflict, their merge takes the base's file: the conversation's side stays, as uncommitted work.
const update = `
require_settled_git
mend
scan
if git merge-base --is-ancestor "$latest" "$head"; then say clean up-to-date; exit; fi
work=$(plain_commit "$tree" -p "$head" -m work)
merge_commits the-conversation "$work" the-base "$latest"
if [ -z "$markers" ]; then stop_at_conflicts; fi
files=$merged
mv "$tmp/conflicts" "$tmp/unresolved"
stop_at_ignored_files "$files"
commit=$latest
if ! git merge-base --is-ancestor "$head" "$latest"; then
  merge_commits the-conversation "$head" the-base "$latest"
  with_index "$tmp/settled" read-tree "$merged"
  with_index "$tmp/settled" update-index -z --force-remove --stdin <"$tmp/conflicts"
  xargs -0r git ls-tree -r -z "$latest" -- <"$tmp/conflicts" | with_index "$tmp/settled" update-index -z --index-info
  settled=$(with_index "$tmp/settled" write-tree)
  commit=$(git commit-tree "$settled" -p "$head" -p "$latest" -m "Merge $base_branch into $branch")
fi
index_only "$head" "$tree" >"$tmp/carried"
write_files "$files"
base=$latest
move_head "$commit"
reset_index "$commit"
stage <"$tmp/carried"
write_ref "refs/remotes/origin/$base_branch" "$latest"
if [ -f "$tmp/shallow" ]; then put_in_git "$tmp/shallow" shallow; fi
say clean updated
cat "$tmp/unresolved"
say ""
`;

export async function mergeBase(request: UpdateRequest, space: SpaceRepository, signal: AbortSignal): Promise<Update> {
  const base = await fetchBase(space);
  const values = {
    ...authoredBy(request),
    latest: base.commit,
    base_branch: base.branch,
    markers: request.markers ? "yes" : "",
  };
  const output = await runScript(request, update, { writes: true, values, signal });
  const conflict = readConflict(output);
  if (conflict) return conflict;
  await recordBase(request, base);
  return output.field() === "updated" ? { status: "updated", unresolved: output.list() } : { status: "up-to-date" };
}
