export const refusalExitCode = 3;

/**
 * The bash functions that read a checkout. Git's directory is `$GIT_DIR`, which is ours and also holds a script's
 * temporary files; the checkout's own .git is only ever read as data.
 */
export const reading = String.raw`
set -euo pipefail
tmp=$GIT_DIR
say() { printf '%s\0' "$@"; }
next() { IFS= read -r -d '' "$1"; }
refuse() { printf %s "$1" >"$tmp/refusal"; exit ${refusalExitCode}; }
is_id() { [[ $1 =~ ^[0-9a-f]{40}$ ]]; }
with_index() { local file=$1; shift; GIT_INDEX_FILE=$file git "$@"; }
forget() { git update-index -z --force-remove --stdin; }

# With a fixed date, equal contents give equal ids.
plain_commit() { GIT_AUTHOR_DATE='@1 +0000' GIT_COMMITTER_DATE='@1 +0000' git commit-tree "$@"; }

# Sets $ref (HEAD, if detached) and $head. Where HEAD leads to no commit, $head is the base.
read_head() {
  local first= second=
  if [ -f .git/HEAD ]; then read -r first second <.git/HEAD || true; fi
  if is_id "$first"; then ref=HEAD head=$first; return; fi
  ref=refs/heads/$branch head=
  if [[ $second == refs/heads/* ]] && git check-ref-format "$second"; then ref=$second; fi
  if [ -f ".git/$ref" ]; then
    read -r head <".git/$ref" || true
  elif [ -f .git/packed-refs ]; then
    while read -r first second; do
      if [ "$second" = "$ref" ]; then head=$first; fi
    done <.git/packed-refs
  fi
  is_id "$head" || head=$base
}

# Copies the agent's commits into the store, out of reach of its git gc.
keep_commits() {
  if git cat-file -e "$head" 2>/dev/null; then return; fi
  local kept=
  if [ -f "$state/kept" ]; then read -r kept <"$state/kept" || true; fi
  is_id "$kept" || kept=$base
  printf '%s\n' "$head" "^$base" "^$kept" |
    GIT_ALTERNATE_OBJECT_DIRECTORIES=$GIT_ALTERNATE_OBJECT_DIRECTORIES:.git/objects git pack-objects -q --revs --stdout |
    git index-pack --stdin >/dev/null
  echo "$head" >"$state/kept"
}

# Each script works on its own link to the last index, so none waits for a lock or leaves one behind.
open_index() {
  if ln "$state/index-$head" "$tmp/index" 2>/dev/null; then return; fi
  keep_commits
  for old in "$state"/index-*; do mv "$old" "$tmp/index" 2>/dev/null || true; done
  git read-tree --reset "$head"
}

save_index() {
  if [ "$tmp/index" -ef "$state/index-$head" ]; then return; fi
  ln "$tmp/index" "$tmp/saved"
  mv -f "$tmp/saved" "$state/index-$head"
}

# An ignored file counts only while the agent's index tracks it.
follow_ignored() {
  local list="ls-files -z --cached --ignored --exclude-standard" path
  git $list >"$tmp/ours"
  if ! { [ -f .git/index ] && with_index .git/index $list >"$tmp/theirs" 2>/dev/null; }; then
    with_index "$tmp/none" $list --with-tree="$head" >"$tmp/theirs"
  fi
  if [ ! -s "$tmp/ours" ] && [ ! -s "$tmp/theirs" ] || cmp -s "$tmp/ours" "$tmp/theirs"; then return; fi
  forget <"$tmp/ours"
  while next path; do
    if [ -f "$path" ] || [ -L "$path" ]; then say "$path"; fi
  done <"$tmp/theirs" | git update-index -z --add --remove --replace --stdin
}

# A modified file keeps its entry, from which git learns whether its line endings were ever converted.
update_tracked() {
  local letter path
  git update-index -q --ignore-submodules --refresh
  git diff-files -z --name-status --ignore-submodules=all >"$tmp/changed"
  while next letter && next path; do
    if [ "$letter" = M ]; then say "$path" >&3; else say "$path"; fi
  done <"$tmp/changed" >"$tmp/gone" 3>"$tmp/modified"
  if [ -s "$tmp/gone" ]; then forget <"$tmp/gone"; fi
  if [ -s "$tmp/modified" ]; then git update-index -z --remove --stdin <"$tmp/modified"; fi
}

# Git lists a nested repository as one folder, and enters it only once the index has a path inside.
add_untracked() {
  local path
  git ls-files -z --others --exclude-standard >"$tmp/new"
  if [ ! -s "$tmp/new" ]; then return; fi
  git update-index -z --add --remove --replace --stdin <"$tmp/new"
  grep -z '/$' "$tmp/new" >"$tmp/nested" || return 0
  while next path; do say "$path.wheelhouse-stand-in"; done <"$tmp/nested" >"$tmp/stand-ins-$1"
  while next path; do say "100644 $head"$'\t'"$path"; done <"$tmp/stand-ins-$1" | git update-index -z --index-info
  if [ "$1" -lt 5 ]; then add_untracked $(($1 + 1)); fi
  forget <"$tmp/stand-ins-$1"
}

# Sets $tree to the present files. Not with git add or git status, which run git in submodules, under their config.
scan() {
  read_head
  open_index
  update_tracked
  add_untracked 1
  follow_ignored
  tree=$(git write-tree)
  save_index
}

# The commit's message records the branch.
say_snapshot() {
  local id
  id=$(plain_commit "$tree" -p "$head" -m "$ref")
  say "$id" "$tree" "$head"
}

# Sets $fork to what changes are measured against. It is older than the base once an update has been undone.
find_fork() { fork=$(git merge-base "$base" "$head") || fork=$base; }
`;
