import { Refusal } from "@wheelhouse/core/refusal";
import { globTool, grepTool } from "@wheelhouse/core/tools/definitions";
import { matchPaths } from "../checkout/match-paths.ts";
import { atPlace, relativeToCheckout, statOf } from "./checkout-files.ts";
import { ripgrep } from "./ripgrep.ts";
import { implement, type ToolContext } from "./tool.ts";

const matchChars = 1_000_000;
const listingChars = 50_000_000;
const linksAtMost = 5000;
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

/** To ripgrep, a glob with no slash fits a name at any depth. */
const fromRoot = (glob: string) => (glob.includes("/") ? glob.replace(/^\/(?=.)/, "") : `**/${glob}`);

async function listFiles(pattern: string, context: ToolContext): Promise<string> {
  // A plain name may be a folder's, and then stands for all that is in it.
  const folder = pattern.replace(/(^|\/)\.?$/, "");
  const globs = /[*?][^/]*$/.test(pattern) ? [pattern] : [pattern, `${folder}/**`];
  // ripgrep lets a glob override .gitignore, so its matches are held against the plain listing.
  const walk = (flags: string[]) => ripgrep(["--files", ...flags], ".", listingChars, context);
  // Not both with --debug, which would log every file that a glob is tried on.
  const [all, matching] = await Promise.all([walk(["--debug"]), walk(globs.map((glob) => `--glob=${glob}`))]);
  const visible = new Set(all.lines);
  const paths = matching.lines.filter((path) => visible.has(path));
  const links = matchPaths(all.links, globs.map(fromRoot));
  for (const link of links.slice(0, linksAtMost)) {
    // One that leads outside the checkout, or nowhere, is refused.
    if (await atPlace(context.dir, link, statOf).catch(() => false)) paths.push(link);
  }
  return [...paths.sort(), ...(all.cut || matching.cut || links.length > linksAtMost ? [cutNote] : [])].join("\n");
}
