import { text } from "node:stream/consumers";
import { rgPath } from "@vscode/ripgrep";
import { Refusal } from "@wheelhouse/core/refusal";
import { globTool, grepTool } from "@wheelhouse/core/tools/definitions";
import { spawnIsolated } from "../sandbox/spawn-isolated.ts";
import { atPlace, relativeToCheckout, statOf } from "./checkout-files.ts";
import { implement, type ToolContext } from "./tool.ts";

const secondsAtMost = 30;
const matchChars = 1_000_000;
const listingChars = 50_000_000;
const cutNote = "[There is more. Narrow the search to see it.]";
/** Web frameworks name files and folders `[id]` or `[...slug]`, which a glob would take for a set of letters. */
const routeName = /(?<=^|\/)\[+[\w.-]+\]+(?=$|[./])/g;

/** Lets each line break of a pattern, outside its sets, match CRLF too. */
const withEitherLineEnding = (pattern: string) =>
  pattern.replace(/\[(?:\\.|[^\]\\])*\]|\\.|\n/gs, (token) => (["\n", "\\n"].includes(token) ? "(?:\\r?\\n)" : token));

export const grep = implement(grepTool, async ({ pattern, path = "." }, context) => {
  const start = await atPlace(context.dir, path, async (place) => {
    const stats = await statOf(place);
    if (!stats.isFile() && !stats.isDirectory()) throw new Refusal(`${path} is not a regular file or a folder.`);
    return place.path;
  });
  const format = ["--line-number", "--with-filename", "--sort=path", "--max-columns=500", "--max-columns-preview"];
  const regexp = withEitherLineEnding(pattern);
  const args = [...format, "--crlf", ...(regexp === pattern ? [] : ["--multiline"]), `--regexp=${regexp}`];
  const { lines, cut } = await ripgrep(args, start, matchChars, context);
  return [...lines, ...(cut ? [cutNote] : [])].join("\n") || "No matches.";
});

export const glob = implement(globTool, async ({ pattern }, context) => {
  const relative = relativeToCheckout(context.dir, pattern)?.replace(/^(\.\/)+/, "/");
  if (relative === undefined || relative.split("/").includes("..")) {
    throw new Refusal(`${pattern} leads outside the checkout. Use a pattern relative to its root.`);
  }
  const literal = relative.replace(routeName, (name) => name.replace(/[[\]]/g, "\\$&"));
  const listing = await listFiles(literal, context);
  return listing || (literal !== relative && (await listFiles(relative, context))) || "No files match.";
});

async function listFiles(pattern: string, context: ToolContext): Promise<string> {
  // A plain name may be a folder's, and then stands for all that is in it.
  const folder = pattern.replace(/(^|\/)\.?$/, "");
  const globs = /[*?][^/]*$/.test(pattern) ? [pattern] : [pattern, `${folder}/**`];
  // ripgrep lets a glob override .gitignore, so its matches are held against the plain listing.
  const [all, matching] = await Promise.all([
    ripgrep(["--files"], ".", listingChars, context),
    ripgrep(["--files", ...globs.map((glob) => `--glob=${glob}`)], ".", listingChars, context),
  ]);
  const visible = new Set(all.lines);
  const paths = matching.lines.filter((path) => visible.has(path)).sort();
  return [...paths, ...(all.cut || matching.cut ? [cutNote] : [])].join("\n");
}

/** In a sandbox, because ripgrep walks by path and would follow a link that replaced a folder meanwhile. */
async function ripgrep(args: string[], start: string, charsAtMost: number, { dir, signal }: ToolContext) {
  const always = ["--no-config", "--hidden", "--no-ignore-dot", "--no-messages"];
  const argv = [rgPath, ...always, ...args, "--glob=!.git", "--", `./${start}`];
  const { child, ended, stop } = await spawnIsolated(argv, { dir, readOnly: true, mounts: [{ from: rgPath }] });
  let output = "";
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
  const [complaint, { exitCode }] = await Promise.all([text(child.stderr), ended]);
  clearTimeout(timer);
  signal.removeEventListener("abort", cutShort);

  if (cut && !output) throw new Refusal("The search was stopped before it found anything. Narrow it and try again.");
  // No matches and unreadable files also end with a failing code, but silently.
  if (exitCode !== 0 && !output && complaint) throw new Refusal(complaint.trim());
  const lines = output.split("\n").slice(0, -1);
  return { lines: lines.map((line) => line.replace(/^(\.\/)+|\r$/g, "")), cut };
}
