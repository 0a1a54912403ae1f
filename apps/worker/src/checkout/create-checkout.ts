import { existsSync } from "node:fs";
import { copyFile, mkdir, readFile, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Refusal } from "@wheelhouse/core/refusal";
import { buildFolder, writeFiles } from "./drafts.ts";
import { GitFailure, git } from "./git.ts";
import { committer, fetchBase, type SpaceRepository } from "./mirror.ts";
import { checkoutPaths } from "./paths.ts";
import type { Base } from "./remote-branch.ts";

const cloneConfig = `[core]
  repositoryformatversion = 0
  bare = false
  precomposeUnicode = true
[checkout]
  workers = 0
[user]
  name = ${committer.name}
  email = ${committer.email}
`;

/** Writes the few files that make a repository, which leaves git one job: the working tree. */
async function clone(folder: string, mirror: string, base: Base, branch: string, signal: AbortSignal): Promise<void> {
  const gitDir = join(folder, ".git");
  await writeFiles(gitDir, {
    HEAD: `ref: refs/heads/${branch}\n`,
    config: cloneConfig,
    "packed-refs": `${base.commit} refs/remotes/origin/${base.branch}\n`,
    [`refs/heads/${branch}`]: `${base.commit}\n`,
    "info/exclude": ".wheelhouse/\n",
    // In the sandbox the same steps lead from /work/repo to /mirror.git/objects.
    "objects/info/alternates": "../../../../mirror.git/objects\n",
  });
  if (existsSync(join(mirror, "shallow"))) await copyFile(join(mirror, "shallow"), join(gitDir, "shallow"));
  try {
    await git(["read-tree", "--reset", "-u", "HEAD"], { gitDir, cwd: folder, signal });
  } catch (error) {
    if (!(error instanceof GitFailure)) throw error;
    throw new Refusal(`Could not check out ${base.branch}. Git said: ${error.message.slice(0, 400)}`);
  }
}

/** Stops waiting, and leaves the work to others who share it. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Gives the conversation a private clone on its own branch from the fresh base. One that exists is left as it is. */
export async function createCheckout(
  space: SpaceRepository,
  conversationId: string,
  signal: AbortSignal,
): Promise<{ branch: string; baseCommit: string }> {
  const { dir, home, mirror, baseFile } = checkoutPaths(space.id, conversationId);
  const branch = `wheelhouse/${conversationId}`;
  signal.throwIfAborted();
  if (!existsSync(dir)) {
    const base = await unlessAborted(fetchBase(space), signal);
    await buildFolder(space.id, dir, async (draft) => {
      await clone(draft, mirror, base, branch, signal);
      await writeFiles(draft, { ".git/base": base.commit });
      await mkdir(dirname(baseFile), { recursive: true });
      if (!existsSync(dir)) await rename(join(draft, ".git/base"), baseFile);
    });
  }
  await mkdir(home, { recursive: true });
  return { branch, baseCommit: await readFile(baseFile, "utf8") };
}
