import { existsSync } from "node:fs";
import { copyFile, mkdir } from "node:fs/promises";
import { join, relative } from "node:path";
import { Refusal } from "@wheelhouse/core/refusal";
import { writeFiles } from "./drafts.ts";
import { GitFailure, git } from "./git.ts";
import { committer } from "./mirror.ts";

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

/**
 * Writes the few files that make a repository in a draft, which leaves git one job: the working tree. `refs` are the
 * files that say where HEAD is.
 */
export async function clone(folder: string, mirror: string, refs: Record<string, string>, signal: AbortSignal) {
  const gitDir = join(folder, ".git");
  await writeFiles(gitDir, {
    ...refs,
    config: cloneConfig,
    "info/exclude": ".wheelhouse/\n",
    // In the sandbox the same steps lead from /work/repo to /mirror.git/objects.
    "objects/info/alternates": `${relative(join(gitDir, "objects"), join(mirror, "objects"))}\n`,
  });
  await mkdir(join(gitDir, "refs"), { recursive: true });
  if (existsSync(join(mirror, "shallow"))) await copyFile(join(mirror, "shallow"), join(gitDir, "shallow"));
  await git(["read-tree", "--reset", "-u", "HEAD"], { gitDir, cwd: folder, signal }).catch((error) => {
    if (!(error instanceof GitFailure)) throw error;
    throw new Refusal(`Could not check out the files. Git said: ${error.message.slice(0, 400)}`);
  });
}
