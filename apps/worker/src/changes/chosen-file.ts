import type { FileChoice } from "@wheelhouse/core/changes/requests";

export const namesOf = ({ path, oldPath = path }: FileChoice) => ({ path, old_path: oldPath });

/**
 * For a script that has those names, `$from` and `$tree`. A name that is not UTF-8 is listed with U+FFFD for its odd bytes,
 * and git finds nothing by that: its diff would be empty, and only half of its rename would be undone.
 */
export const requireExactNames = `
for name in "$path" "$old_path"; do
  if [[ $name == *\uFFFD* ]] && git diff-tree --quiet -r "$from" "$tree" -- "$name"; then
    refuse "The name $name is not UTF-8. Read the file's change in the patch, or ask the agent to revert it."
  fi
done
`;
