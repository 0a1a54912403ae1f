import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Environment } from "@wheelhouse/cli/children";
import { execa } from "execa";
import { environmentWith } from "./environment.ts";

export const apps = fileURLToPath(new URL("../../../apps", import.meta.url));

/** Runs the built `wheelhouse`. A failure does not throw: look at `exitCode`, `stdout` and `stderr`. */
export const wheelhouse = (args: string[], env: Environment, cwd?: string) =>
  execa(process.execPath, [join(apps, "cli/bin/wheelhouse.js"), ...args], {
    env: environmentWith(env),
    extendEnv: false,
    reject: false,
    stdin: "ignore",
    cwd,
  });
