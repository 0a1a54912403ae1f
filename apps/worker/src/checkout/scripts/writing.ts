/** The bash functions that change a checkout, beside those of `reading`. All but `mend` come after `scan`. */
export const writing = String.raw`
# Git removes a file before it writes the new one, so a kill can leave one missing or short. This completes it.
mend() {
  if [ ! -f "$state/writing" ]; then return; fi
  local from to path size
  read -r from to <"$state/writing"
  with_index "$tmp/mending" read-tree "$to"
  git diff-tree -r -z --name-only --diff-filter=AMT --ignore-submodules "$from" "$to" | while next path; do
    if [ -L "$path" ] || [ -d "$path" ]; then continue; fi
    if [ -f "$path" ]; then
      size=$(wc -c <"$path")
      git cat-file --filters "$to:$path" >"$tmp/whole"
      if [ "$size" -gt 0 ] && ! head -c $((size)) "$tmp/whole" | cmp -s - "$path"; then continue; fi
    fi
    say "$path"
  done | with_index "$tmp/mending" checkout-index -f -z --stdin
  rm "$state/writing"
}

# A file that the tree $1 lacks because it ignores it stays on disk.
spare_ignored() {
  if GIT_LITERAL_PATHSPECS=0 git diff-tree -r --quiet "$tree" "$1" -- ':(glob)**/.gitignore'; then return; fi
  local path
  mkdir -p "$tmp/rules"
  with_index "$tmp/target" read-tree "$1"
  GIT_LITERAL_PATHSPECS=0 with_index "$tmp/target" ls-files -z -- ':(glob)**/.gitignore' |
    with_index "$tmp/target" checkout-index -z --stdin --prefix="$tmp/rules/"
  git diff-tree -r -z --name-only --diff-filter=D "$tree" "$1" | while next path; do
    say "100644 $head"$'\t'"$path"
  done | with_index "$tmp/leaving" update-index -z --index-info
  with_index "$tmp/leaving" -C "$tmp/rules" ls-files -z --cached --ignored --exclude-standard | forget
}

# Makes the files those of the tree $1, touching only those that differ.
write_files() {
  if [ "$1" = "$tree" ]; then return; fi
  spare_ignored "$1"
  echo "$tree $1" >"$tmp/writing"
  mv "$tmp/writing" "$state/writing"
  git read-tree --reset -u "$1"
  rm "$state/writing"
}

# Puts the file $1 at $2 inside the checkout's .git, whole or not at all.
put_in_git() {
  mkdir -p "$(dirname ".git/$2")"
  rm -f .git/wheelhouse-draft
  cp -p "$1" .git/wheelhouse-draft
  mv -f .git/wheelhouse-draft ".git/$2"
}

write_ref() { echo "$2" >"$tmp/line"; put_in_git "$tmp/line" "$1"; }

# Where no sandbox works, a link would lead our writes out of the checkout.
require_plain_git() {
  if [ ! -d .git ] || [ -n "$(find .git -path .git/hooks -prune -o -type l -print)" ]; then
    refuse "The checkout's .git folder is missing or holds a symbolic link. Ask the agent to repair it."
  fi
}

unfinished=".git/MERGE_HEAD .git/CHERRY_PICK_HEAD .git/REVERT_HEAD .git/rebase-merge .git/rebase-apply"
require_settled_git() {
  require_plain_git
  for mark in $unfinished; do
    if [ -e "$mark" ]; then refuse "A merge or rebase is under way in this checkout. Ask the agent to finish or abort it."; fi
  done
}

# Points $ref, and HEAD with it, at the commit $1, and gives the checkout the objects that it lacks.
move_head() {
  if [ "$1" != "$head" ]; then
    printf '%s\n' "$1" "^$head" "^$base" | git pack-objects -q --revs --stdout |
      GIT_OBJECT_DIRECTORY=.git/objects git index-pack --stdin >/dev/null
  fi
  write_ref "$ref" "$1"
  if [ "$ref" != HEAD ]; then write_ref HEAD "ref: $ref"; fi
}

# Leaves nothing staged on top of the commit $1.
reset_index() {
  git read-tree --reset --index-output="$tmp/staged" "$1"
  put_in_git "$tmp/staged" index
}
`;
