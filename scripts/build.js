// Builds whatever has changed. Turbo keeps track.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { root, run } from "./run.js";

await run(join(root, "node_modules/.bin/turbo"), ["run", "bundle", "build"], { TURBO_TELEMETRY_DISABLED: "1" });

// Next notes here where it was built. It serves the pages without knowing that, and a package should not tell.
const manifest = join(root, "apps/web/.next/required-server-files.json");
const quotedRoot = JSON.stringify(resolve(root)).slice(0, -1);
writeFileSync(`${manifest}.${process.pid}`, readFileSync(manifest, "utf8").replaceAll(quotedRoot, '".'));
renameSync(`${manifest}.${process.pid}`, manifest);
