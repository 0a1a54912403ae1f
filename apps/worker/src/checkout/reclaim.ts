import { existsSync } from "node:fs";
import { mkdir, readdir, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { buildFolder, discardDrafts, draftOf } from "./drafts.ts";
import { type Checkout, pathsOf } from "./paths.ts";
import { removeTree } from "./remove-files.ts";
import { runScript } from "./scripts/run-script.ts";

/** For an ignored file or folder, and for all of them together. */
const keptKilobytes = { each: 5000, all: 50_000 };

// The snapshot holds most files. The archive holds the rest: git's own folders, attachments and small ignored things.
const archive = String.raw`
scan
mkdir "$tmp/archive"
echo "$tree" >"$tmp/archive/tree"
{
  for path in .git .wheelhouse; do
    if [ -e "$path" ]; then say "./$path"; fi
  done
  git ls-tree -r -d -z "$tree" | while IFS=$'\t' read -r -d '' entry path; do
    if [[ $entry == 160000* ]] && [ -e "$path" ]; then say "./$path"; elif [ -e "$path/.git" ]; then say "./$path/.git"; fi
  done
} >"$tmp/kept"
git ls-files -z --others --ignored --exclude-standard --directory >"$tmp/ignored"
total=0
# Files come first, so that folders of caches never crowd out a .env.
for kind in files folders; do
  while next path; do
    if [[ $path == */ ]]; then is=folders; else is=files; fi
    if [ $is != $kind ] || [ "$path" = .wheelhouse/ ]; then continue; fi
    read -r size _ <<<"$(du -sk "./$path")"
    if [ "$size" -gt ${keptKilobytes.each} ] || [ $((total + size)) -gt ${keptKilobytes.all} ]; then say "$path"; continue; fi
    total=$((total + size))
    say "./$path" >>"$tmp/kept"
  done <"$tmp/ignored"
done
say ""
tar -czf "$tmp/archive/files.tgz" --null -T "$tmp/kept"
(cd "$GIT_OBJECT_DIRECTORY" && find . -path './??/*' ! -name 'tmp*') | tr -d ./ |
  git pack-objects -q --non-empty "$GIT_OBJECT_DIRECTORY/pack/pack" >/dev/null
git prune-packed -q
sync "$tmp"/archive/*
rm -rf "$state/archive" "$state"/index-*
mv "$tmp/archive" "$state/archive"
`;

/**
 * Shrinks a checkout that nobody is using to an archive, and returns the ignored files and folders that were too large
 * to keep. The folder goes only once the archive is whole, and while it exists it is the truth.
 */
export async function reclaimCheckout(checkout: Checkout): Promise<{ dropped: string[] }> {
  const { dir, home, state } = pathsOf(checkout);
  let dropped: string[] = [];
  if (existsSync(dir)) {
    dropped = (await runScript(checkout, archive)).list();
    const leftovers = (await readdir(state)).filter((name) => name.startsWith("scratch-"));
    const doomed = draftOf(checkout.spaceId, dir);
    await mkdir(dirname(doomed), { recursive: true });
    await rename(dir, doomed);
    for (const path of [doomed, ...leftovers.map((name) => join(state, name))]) await removeTree(path);
  }
  await discardDrafts(checkout.spaceId, dir);
  await removeTree(home);
  return { dropped };
}

const unpack = `
git read-tree --reset -u "$(<"$state/archive/tree")"
tar -xpzf "$state/archive/files.tgz" --no-same-owner
`;

/** Brings a reclaimed checkout back, and leaves any other alone. */
export async function reviveCheckout(checkout: Checkout, signal?: AbortSignal): Promise<void> {
  const { dir, state } = pathsOf(checkout);
  if (existsSync(dir) || !existsSync(join(state, "archive"))) return;
  await buildFolder(checkout.spaceId, dir, async (draft) => {
    await runScript(checkout, unpack, { dir: draft, writes: true, signal });
  });
  await removeTree(join(state, "archive"));
}
