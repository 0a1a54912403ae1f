import { z } from "zod";

export const objectId = z.string().regex(/^[\da-f]{40}$/, "That is not the id of a git object.");

export const snapshot = z.object({ id: objectId, tree: objectId, head: objectId });

/** A checkout at one moment. Equal files give an equal `tree`; `head` is the commit that HEAD was at. */
export type Snapshot = z.infer<typeof snapshot>;

export const changeLimits = { files: 3000, commits: 100, diffBytes: 500_000 };

export type ChangedFile = {
  path: string;
  /** Only for a rename. Pass it along with `path` to show or revert the file. */
  oldPath?: string;
  status: "added" | "modified" | "deleted" | "renamed";
  added: number;
  removed: number;
  binary: boolean;
  uncommitted: boolean;
};

export type Changes = {
  /** The name that a push goes to. */
  branch: string;
  base: { branch: string; commit: string };
  /** The first `changeLimits.files` of `fileCount`. */
  files: ChangedFile[];
  fileCount: number;
  /** Whether there is anything to commit, which may also be a file that was put back as the base has it. */
  uncommitted: boolean;
  /** The newest `changeLimits.commits` of those `ahead` of the base. */
  commits: { id: string; author: string; subject: string }[];
  ahead: number;
  /** Whether the newest commit is the one that was last pushed. */
  pushed: boolean;
};
