import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@wheelhouse/testing/database";
import { onTestFinished } from "vitest";
import { openShell, type RunOptions, type ShellOptions } from "./shell.ts";

export function shellFolders() {
  const root = temporaryFolder("shell");
  for (const folder of ["repo", "mirror.git/objects"]) mkdirSync(join(root, folder), { recursive: true });
  return { dir: join(root, "repo"), home: join(root, "home"), mirror: join(root, "mirror.git") };
}

/** A real shell on an empty checkout, closed when the test ends. */
export function testShell(options: Partial<ShellOptions> = {}) {
  const folders = shellFolders();
  const shell = openShell({ ...folders, allowedHosts: [], variables: {}, ...options });
  onTestFinished(() => shell.close());
  const run = (command: string, more: Partial<RunOptions> = {}) => shell.run(command, { timeoutSeconds: 40, ...more });
  return { ...folders, shell, run };
}
