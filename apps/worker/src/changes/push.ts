import { rm } from "node:fs/promises";
import { join } from "node:path";
import { pullRequestUrl } from "@wheelhouse/core/changes/pull-request";
import type { Push, Writer } from "@wheelhouse/core/changes/requests";
import { Refusal } from "@wheelhouse/core/refusal";
import { branchOf } from "@wheelhouse/core/repository/branch";
import { remoteSeconds } from "@wheelhouse/core/repository/requests";
import { git } from "../checkout/git.ts";
import type { SpaceRepository } from "../checkout/mirror.ts";
import { pathsOf } from "../checkout/paths.ts";
import { recordedBase } from "../checkout/recorded-base.ts";
import { remoteGit } from "../checkout/remote.ts";
import { runScript } from "../checkout/scripts/run-script.ts";
import { recordPush } from "./last-push.ts";
import { authoredBy } from "./write-changes.ts";

// No filter runs here, so a file that one should have replaced or encrypted is committed as it stands.
const refuseUnfiltered = String.raw`
git log -z --format= --raw --no-abbrev --no-renames --diff-filter=AMT "$base..$head" -- |
  while IFS=' ' read -r -d '' _ mode _ blob _ && next path; do
    if [[ $mode == 100* ]]; then say "$path"; say "$blob" >&3; fi
  done >"$tmp/paths" 3>"$tmp/blobs"
git check-attr -z --stdin filter <"$tmp/paths" | while next path && next _ && next filter && next blob <&3; do
  case $filter in
    lfs) start="version https://git-lfs" ;;
    git-crypt*) start=GITCRYPT ;;
    *) continue ;;
  esac
  found=$(git cat-file blob "$blob" | head -c 30 | tr -d '\0') || true
  if [ "$(git cat-file -s "$blob")" != 0 ] && [[ $found != "$start"* ]]; then
    refuse "A commit holds $path without the $filter filter that .gitattributes asks for, so nothing was pushed. Download a patch, and commit it where $filter is set up."
  fi
done 3<"$tmp/blobs"
`;

// Where the person wrote none of the commits, an empty one credits them, since rewriting the others would change ids
// that receipts and snapshots hold. It takes its parent's date, so a repeated push makes the same commit.
const bundle = `
require_settled_git
read_head
keep_commits
git log --format=%ae "$base..$head" -- >"$tmp/authors"
if [ ! -s "$tmp/authors" ]; then refuse "There is nothing to push. Commit the changes first."; fi
${refuseUnfiltered}
if ! grep -qxF -- "$GIT_AUTHOR_EMAIL" "$tmp/authors"; then
  date=$(git log -1 --format=%cI "$head" --)
  head=$(GIT_AUTHOR_DATE=$date GIT_COMMITTER_DATE=$date git commit-tree "$head^{tree}" -p "$head" -m "Push from Wheelhouse")
fi
echo "$head" >"$tmp/refs/pushed"
git bundle create -q "$tmp/bundle" refs/pushed "^$base"
mv -f "$tmp/bundle" "$state/bundle"
say "$head"
`;

const followPush = `
read_head
move_head "$commit"
write_ref "refs/remotes/origin/$branch" "$commit"
`;

/** Sends the commit at HEAD, whatever the agent calls its branch, from the mirror to the conversation's own branch. */
export async function push(request: Writer, space: SpaceRepository, title: string, signal: AbortSignal): Promise<Push> {
  const { repoUrl } = space;
  if (repoUrl === null) throw new Refusal("This space has no remote repository to push to. Download a patch instead.");
  const branch = branchOf(request.conversationId);
  const base = (await recordedBase(request)).branch;
  if ([base, space.baseBranch].includes(branch)) {
    throw new Refusal(`${branch} is the space's base, and a push never goes there. Start a new conversation.`);
  }

  const { mirror, state } = pathsOf(request);
  const commit = (await runScript(request, bundle, { writes: true, values: authoredBy(request), signal })).id();
  const file = join(state, "bundle");
  await git(["bundle", "unbundle", file], { gitDir: mirror, signal }).finally(() => rm(file));
  await remoteGit(
    { ...space, repoUrl },
    { name: "push", flags: ["--quiet"], refs: [`${commit}:refs/heads/${branch}`], seconds: remoteSeconds.push },
  );
  const body = `Pushed from Wheelhouse by ${request.by.name}.`;
  const form = pullRequestUrl(repoUrl, { base, branch, title: title || branch, body });
  await recordPush(request, { commit, pullRequestUrl: form });
  await runScript(request, followPush, { writes: true, values: { commit }, signal });
  return { branch, commit, pullRequestUrl: form };
}
