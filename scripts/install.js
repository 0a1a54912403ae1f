// Installs the packages, unless those of this lock file are already there.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./run.js";

const stamp = join(root, "node_modules/.installed");
const wanted = createHash("sha256")
  .update(readFileSync(join(root, "package-lock.json")))
  .digest("hex");

if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== wanted) {
  console.log("Installing packages…");
  // `npm ci` would first empty node_modules, from which a running server may be reading.
  const command = existsSync(join(root, "node_modules")) ? ["install", "--no-save"] : ["ci"];
  // Every native program comes ready-made in a package, so install scripts could only add downloads.
  const flags = ["--include=dev", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"];
  // An npm that runs this hands its own options down.
  await run("npm", [...command, ...flags, "--no-global", "--no-dry-run", `--prefix=${root}`]);
  writeFileSync(stamp, wanted);
}
