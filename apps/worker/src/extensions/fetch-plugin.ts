import { randomUUID } from "node:crypto";
import { mkdir, rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { limits } from "@wheelhouse/commands";
import { saveBundle } from "@wheelhouse/core/extensions/bundle";
import { type FetchedPlugin, type PluginInput, pluginFetchSeconds } from "@wheelhouse/core/extensions/requests";
import { Refusal } from "@wheelhouse/core/refusal";
import { addressKind } from "@wheelhouse/core/repository/address";
import { loadSpace, type Space } from "@wheelhouse/core/spaces/space";
import { GitFailure, git } from "../checkout/git.ts";
import { spacePaths } from "../checkout/paths.ts";
import { remoteGit } from "../checkout/remote.ts";
import { readPlugin } from "./read-plugin.ts";

const bytesAtMost = 50_000_000;
const fetched = "refs/plugin";

/** A token is sent only to the server that it was given for. A deploy key reveals nothing to any other. */
function credentialFor({ repoUrl, sealedCredential, deployPublicKey }: Space, url: string): string | null {
  const fits = deployPublicKey
    ? addressKind(url) === "ssh"
    : addressKind(url) === "http" && URL.parse(url)?.origin === URL.parse(repoUrl ?? "")?.origin;
  return fits ? sealedCredential : null;
}

/** Sizes come from the tree's listing, so that a small download cannot unpack into a large folder. */
async function checkSize(tree: string, gitDir: string): Promise<void> {
  const listing = await git(["ls-tree", "-r", "-l", tree], { gitDir, seconds: 20 }).catch((error) => {
    if (!(error instanceof GitFailure)) throw error;
    throw new Refusal("That folder could not be listed at this commit. Check its path in the repository.");
  });
  const sizes = [...listing.matchAll(/^\d+ blob \w+ +(\d+)\t/gm)].map(([, size]) => Number(size));
  if (sizes.length > limits.files || sizes.reduce((sum, size) => sum + size, 0) > bytesAtMost) {
    const limit = `${bytesAtMost / 1e6} MB and ${limits.files.toLocaleString("en")} files`;
    throw new Refusal(`A plugin can have ${limit} at most. Name the folder that holds it.`, "PAYLOAD_TOO_LARGE");
  }
}

export async function fetchAndStorePlugin({ spaceId, url, ref, folder }: PluginInput): Promise<FetchedPlugin> {
  const space = await loadSpace(spaceId);
  // A mirror of its own: the space's is never pruned, and every sandbox can read it.
  const id = `plugin-${randomUUID()}`;
  const { root, mirror: gitDir } = spacePaths(id);
  const dir = join(root, "files");
  try {
    await mkdir(dir, { recursive: true });
    await git(["init", "--quiet", "--bare", "--template="], { gitDir, cwd: root });
    await remoteGit(
      { id, repoUrl: url, sealedCredential: credentialFor(space, url) },
      {
        name: "fetch",
        flags: ["--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules"],
        refs: [`${ref ?? "HEAD"}:${fetched}`],
        seconds: pluginFetchSeconds,
      },
    );
    const commit = await git(["rev-parse", "--verify", `${fetched}^{commit}`], { gitDir });
    const tree = `${commit}:${folder ?? ""}`;
    await checkSize(tree, gitDir);
    await git(["read-tree", "-u", "--reset", tree], { gitDir, cwd: dir, env: { GIT_WORK_TREE: dir }, seconds: 20 });
    const { name, files, problems, mcp } = await readPlugin(dir, posix.basename(folder ?? url, ".git"));
    return { name, commit, mcp, index: await saveBundle(spaceId, files, { problems, ref, folder }) };
  } finally {
    await rm(root, { recursive: true, force: true });
  }
}
