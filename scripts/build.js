// Builds whatever has changed. Turbo keeps track.
import { join } from "node:path";
import { root, run } from "./run.js";

await run(join(root, "node_modules/.bin/turbo"), ["run", "bundle", "build"], { TURBO_TELEMETRY_DISABLED: "1" });
