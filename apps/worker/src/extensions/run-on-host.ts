import { constants, homedir } from "node:os";
import { execSeconds } from "@wheelhouse/core/extensions/requests";
import { execa } from "execa";
import { kill } from "../sandbox/processes.ts";

const outputAtMost = 4_000_000;

/**
 * Runs the owner's command outside any sandbox. It gets neither the checkout, which agents write, nor the space's
 * variables, which admins set: through a git hook or BASH_ENV, either would let them run code on the host.
 */
export async function runOnHost(command: string, args: string[]) {
  const { PATH, LANG } = process.env;
  const child = execa("bash", ["-c", "--", command, "bash", ...args], {
    cwd: "/",
    env: { PATH, LANG, HOME: homedir() },
    extendEnv: false,
    stdin: "ignore",
    all: true,
    stripFinalNewline: false,
    maxBuffer: outputAtMost,
    timeout: execSeconds * 1000,
    killSignal: "SIGKILL",
    reject: false,
    detached: true,
  });
  child.once("exit", () => {
    if (child.pid) kill(-child.pid);
    // A daemon that has left the group would hold the pipes open for ever.
    setTimeout(() => {
      child.stdout.destroy();
      child.stderr.destroy();
    }, 1000).unref();
  });
  const { all = "", exitCode, signal = "SIGKILL", timedOut, isMaxBuffer } = await child;
  const note = isMaxBuffer ? "It printed too much, and was cut off." : undefined;
  return { output: all, exitCode: exitCode ?? 128 + constants.signals[signal], timedOut, note };
}
