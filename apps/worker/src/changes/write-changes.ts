import type { FileChoice, Update, Writer } from "@wheelhouse/core/changes/requests";
import { Refusal } from "@wheelhouse/core/refusal";
import { fetchBase, type SpaceRepository } from "../checkout/mirror.ts";
import { recordBase } from "../checkout/recorded-base.ts";
import { readConflict } from "../checkout/scripts/merging.ts";
import { runScript } from "../checkout/scripts/run-script.ts";

export const authoredBy = ({ by }: Writer) => ({ GIT_AUTHOR_NAME: by.name, GIT_AUTHOR_EMAIL: by.email });

const revert = String.raw`
scan
find_fork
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
write_files "$target"
say clean
`;

export async function revertToBase(request: Writer & FileChoice, signal: AbortSignal): Promise<void> {
  const { path, oldPath = path } = request;
  const output = await runScript(request, revert, { writes: true, values: { path, old_path: oldPath }, signal });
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

// Commits merge with commits, and the uncommitted work is then carried over to the result.
const update = `
require_settled_git
mend
scan
if git merge-base --is-ancestor "$latest" "$head"; then say clean up-to-date; exit; fi
commit=$latest
if ! git merge-base --is-ancestor "$head" "$latest"; then
  merge_commits the-conversation "$head" the-base "$latest"
  stop_at_conflicts
  commit=$(git commit-tree "$merged" -p "$head" -p "$latest" -m "Merge $base_branch into $branch")
fi
merge_trees "$head" the-conversation the-base "$commit"
stop_at_conflicts
stop_at_ignored_files "$merged"
write_files "$merged"
base=$latest
move_head "$commit"
reset_index "$commit"
write_ref "refs/remotes/origin/$base_branch" "$latest"
if [ -f "$tmp/shallow" ]; then put_in_git "$tmp/shallow" shallow; fi
say clean updated
`;

export async function mergeBase(request: Writer, space: SpaceRepository, signal: AbortSignal): Promise<Update> {
  const base = await fetchBase(space);
  const values = { ...authoredBy(request), latest: base.commit, base_branch: base.branch };
  const output = await runScript(request, update, { writes: true, values, signal });
  const conflict = readConflict(output);
  if (conflict) return conflict;
  await recordBase(request, base);
  return { status: output.field() === "updated" ? "updated" : "up-to-date" };
}
