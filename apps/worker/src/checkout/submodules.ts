import { existsSync } from "node:fs";
import { readdir, realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import { Refusal } from "@wheelhouse/core/refusal";
import { resolveRelativeAddress } from "@wheelhouse/core/repository/relative-address";
import { oneLine } from "@wheelhouse/core/text";
import { clone } from "./clone.ts";
import { GitFailure, git } from "./git.ts";
import { fetchSubmodule, type SpaceRepository } from "./mirror.ts";
import { spacePaths } from "./paths.ts";

type Submodule = { path: string; commit: string; url: string };
/** A repository in the draft. Its path is from the draft's root. */
type Parent = { path: string; commit: string; repoUrl: string | null };

const submodulesAtMost = 100;

/** From the commit in the mirror, where a link cannot stand in for .gitmodules. */
async function listSubmodules(mirror: string, commit: string): Promise<Submodule[]> {
  const [tree, config] = await Promise.all([
    git(["ls-tree", "-r", "-d", "-z", commit], { gitDir: mirror }),
    git(["config", "--no-includes", "-z", "--list", "--blob", `${commit}:.gitmodules`], { gitDir: mirror }).catch(
      (error) => {
        if (!(error instanceof GitFailure)) throw error;
        return "";
      },
    ),
  ]);
  const settings = [...config.matchAll(/([^\0\n]+)\n([^\0]*)\0/g)].map(([, key = "", value = ""]) => ({ key, value }));
  const values = new Map(settings.map(({ key, value }) => [key, value]));
  const sections = new Map(
    settings.filter(({ key }) => key.endsWith(".path")).map(({ key, value }) => [value, key.slice(0, -".path".length)]),
  );
  return [...tree.matchAll(/(?<=^|\0)160000 commit (\w+)\t([^\0]+)/g)].flatMap(([, commit = "", path = ""]) => {
    const section = sections.get(path);
    return values.get(`${section}.update`) === "none" ? [] : { path, commit, url: values.get(`${section}.url`) ?? "" };
  });
}

/** A crafted tree can put a link, or files, where git has just made a submodule's folder. */
async function isEmptyFolder(draft: string, path: string): Promise<boolean> {
  const folder = join(await realpath(draft), path);
  return existsSync(folder) && (await realpath(folder)) === folder && (await readdir(folder)).length === 0;
}

/**
 * Checks out, in a draft that no agent has touched, the submodules that lie on the repository's own host, nested ones
 * too. One that fails stays empty and costs nobody their checkout. Returns a line for each of those.
 */
export async function fillSubmodules(space: SpaceRepository, draft: string, commit: string, signal: AbortSignal) {
  const { mirror } = spacePaths(space.id);
  const parents: Parent[] = [{ path: "", commit, repoUrl: space.repoUrl }];
  const unfetched: string[] = [];

  async function fill(parent: Parent, path: string, { commit, url }: Submodule) {
    const repoUrl = resolveRelativeAddress(parent.repoUrl ?? "", url);
    if (!repoUrl) throw new Refusal("Only an address relative to an https or ssh repository is fetched.");
    if (!(await isEmptyFolder(draft, path))) throw new Refusal("Something else is at its path.");
    await fetchSubmodule({ ...space, repoUrl }, commit, signal);
    await clone(join(draft, path), mirror, { HEAD: `${commit}\n` }, signal).catch(async (error) => {
      await rm(join(draft, path, ".git"), { recursive: true, force: true });
      throw error;
    });
    parents.push({ path, commit, repoUrl });
  }

  for (const parent of parents) {
    if (!existsSync(join(draft, parent.path, ".gitmodules"))) continue;
    for (const submodule of await listSubmodules(mirror, parent.commit)) {
      if (parents.length + unfetched.length > submodulesAtMost)
        return [...unfetched, `All others: a checkout gets ${submodulesAtMost} submodules at most.`];
      const path = join(parent.path, submodule.path);
      await fill(parent, path, submodule).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        unfetched.push(oneLine(`${path}: ${error.message}`, 600));
      });
    }
  }
  return unfetched;
}
