import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "wheelhouse-bench");

function program(name: string, version: string, platformPackage: string) {
  const folder = join(cache, `opencode-${version}`);
  return {
    label: `OpenCode ${version}`,
    binary: join(folder, "node_modules", `${platformPackage}-linux-${process.arch}`, "bin/opencode"),
    // npm writes this last, so an interrupted install is done again.
    isInstalled: () => existsSync(join(folder, "node_modules/.package-lock.json")),
    // The install script only links the platform's binary, which is run from where it lies.
    installArguments: [
      "install",
      "--prefix",
      folder,
      "--ignore-scripts",
      "--no-audit",
      "--no-fund",
      `${name}@${version}`,
    ],
  };
}

export const peerPrograms = {
  one: program("opencode-ai", "1.19.5", "opencode"),
  two: program("@opencode/cli", "2.2.5", "@opencode/cli"),
};
