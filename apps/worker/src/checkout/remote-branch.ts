import { Refusal } from "@wheelhouse/core/refusal";
import { branchName } from "@wheelhouse/core/repository/address";
import { remoteSeconds } from "@wheelhouse/core/repository/requests";
import { type Remote, remoteGit } from "./remote.ts";

export type Base = { branch: string; commit: string };

/** Stands in for a branch where a repository's HEAD is on none. */
export const detachedHead = "HEAD";

const branchesIn = (listing: string): Base[] =>
  [...listing.matchAll(/^([\da-f]+)\trefs\/heads\/(.+)$/gm)]
    .map(([, commit = "", branch = ""]) => ({ branch, commit }))
    .filter(({ branch }) => branchName.safeParse(branch).success);

/** Where a branch that need not exist is now. */
export async function tipOf(space: Remote, branch: string): Promise<string | undefined> {
  const refs = [`refs/heads/${branch}`];
  const listing = await remoteGit(space, { name: "ls-remote", flags: ["--heads"], refs, seconds: remoteSeconds.list });
  return branchesIn(listing).find((each) => each.branch === branch)?.commit;
}

/** Asks the remote where a branch, or else its default one, is now. Undefined for a repository with no commits. */
export async function findRemoteBranch(space: Remote, wanted: string | null): Promise<Base | undefined> {
  const named = wanted === detachedHead ? null : wanted;
  const listing = await remoteGit(space, {
    name: "ls-remote",
    flags: [named ? "--heads" : "--symref"],
    refs: ["HEAD", "refs/heads/*"],
    seconds: remoteSeconds.list,
  });
  const branches = branchesIn(listing);
  const called = (name?: string) => branches.find(({ branch }) => branch === name);

  if (named) {
    if (called(named) || branches.length === 0) return called(named);
    const some = branches.slice(0, 10).map(({ branch }) => branch);
    throw new Refusal(
      `${space.repoUrl} has no branch "${named}". Choose one that it has, such as: ${some.join(", ")}.`,
    );
  }
  const head = listing.match(/^([\da-f]+)\tHEAD$/m)?.[1];
  // A bare repository's HEAD may name a branch that nobody ever pushed.
  if (!head) return called("main") ?? called("master") ?? branches[0];
  return (
    called(listing.match(/^ref: refs\/heads\/(.+)\tHEAD$/m)?.[1]) ??
    branches.find(({ commit }) => commit === head) ?? { branch: detachedHead, commit: head }
  );
}
