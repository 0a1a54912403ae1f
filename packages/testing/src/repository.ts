import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { temporaryFolder } from "./database.ts";

type Files = Record<string, string | Uint8Array>;

/** Runs git in a folder, untouched by the developer's own git settings, and returns what it printed. */
export async function git(folder: string, ...args: string[]): Promise<string> {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  return (await execa("git", [...identity, ...args], { cwd: folder, env, extendEnv: false })).stdout;
}

/** Writes the files, by their paths in the repository, and commits everything. */
export async function commitFiles(repository: string, files: Files, message = "Add files"): Promise<void> {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(repository, path)), { recursive: true });
    await writeFile(join(repository, path), content);
  }
  await git(repository, "add", "--all");
  await git(repository, "commit", "--allow-empty", "--message", message);
}

/** The path of a temporary git repository with one commit on `main`. */
export async function makeRepository(files: Files = {}): Promise<string> {
  const repository = temporaryFolder("repository");
  await git(repository, "init", "--initial-branch=main");
  await commitFiles(repository, files);
  return repository;
}
