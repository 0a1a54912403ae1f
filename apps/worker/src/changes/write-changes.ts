import type { FileChoice, Writer } from "@wheelhouse/core/changes/requests";
import { Refusal } from "@wheelhouse/core/refusal";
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
