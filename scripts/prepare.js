// Builds what the package holds. npm runs this to pack, and to install from a git address, but also for a plain
// `npm install` or `npx` in a clone, which should not wait for a build.
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.js";

const isRunFromClone = join(realpathSync(process.env.INIT_CWD ?? root), "/").startsWith(root);

// The npm that prepares a git dependency inherits --global, and so writes over the install that is waiting for it.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === "true") {
  console.error("npm cannot install this globally from git. Run `npm pack <git address>`, and install that file.");
  process.exit(1);
}

if (process.env.npm_command === "pack" || !isRunFromClone) {
  await import("./install.js");
  await import("./build.js");
}
