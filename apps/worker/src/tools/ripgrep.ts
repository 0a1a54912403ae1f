import { createInterface } from "node:readline";
import { rgPath } from "@vscode/ripgrep";
import { Refusal } from "@wheelhouse/core/refusal";
import { walkLikeGit } from "../checkout/ripgrep-flags.ts";
import { spawnIsolated } from "../sandbox/spawn-isolated.ts";
import type { ToolContext } from "./tool.ts";

const secondsAtMost = 30;

/** No flag lists a link without following it. Only the log of `--debug` names those it passed over, bar folders. */
const skippedLink = /^rg: DEBUG\|rg::haystack\|\S+ ignoring (?:\.\/)+(.+): failed to pass .* is_symlink: true/;

/** In a sandbox, because ripgrep walks by path and would follow a link that replaced a folder meanwhile. */
export async function ripgrep(args: string[], start: string, charsAtMost: number, { dir, signal }: ToolContext) {
  // Of two globs the later wins, so none of `args` can let .git in.
  const argv = [rgPath, ...args, ...walkLikeGit, "--no-messages", "--", `./${start}`];
  const { child, ended, stop } = await spawnIsolated(argv, { dir, readOnly: true, mounts: [{ from: rgPath }] });
  const links: string[] = [];
  let output = "";
  let complaint = "";
  let cut = false;
  function cutShort() {
    cut = true;
    void stop();
  }
  const timer = setTimeout(cutShort, signal.aborted ? 0 : secondsAtMost * 1000);
  signal.addEventListener("abort", cutShort);
  child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
    if (output.length < charsAtMost) output += chunk;
    else if (!cut) cutShort();
  });
  createInterface(child.stderr).on("line", (line) => {
    const link = skippedLink.exec(line)?.[1];
    if (link) links.push(link);
    else if (!line.startsWith("rg: DEBUG|")) complaint += `${line}\n`;
  });
  const { exitCode } = await ended;
  clearTimeout(timer);
  signal.removeEventListener("abort", cutShort);

  if (cut && !output) throw new Refusal("The search was stopped before it found anything. Narrow it and try again.");
  // No matches and unreadable files also end with a failing code, but silently.
  if (exitCode !== 0 && !output && complaint) throw new Refusal(complaint.trim());
  const lines = output.split("\n").slice(0, -1);
  return { lines: lines.map((line) => line.replace(/^(\.\/)+|\r$/g, "")), links, cut };
}
