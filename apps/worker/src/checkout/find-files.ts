import { existsSync } from "node:fs";
import { rgPath } from "@vscode/ripgrep";
import { execa } from "execa";
import { LRUCache } from "lru-cache";
import { walkLikeGit } from "./ripgrep-flags.ts";

type Candidate = { path: string; lower: string; name: string };

const shown = 20;

/** Ripgrep honours the ignore files without running git, and follows no link. The shortest paths come first. */
async function listFiles(dir: string): Promise<Candidate[]> {
  // It also fails for an empty checkout or one unreadable folder; what it did list is still of use.
  const { stdout = "" } = await execa(rgPath, ["--files", "--null", ...walkLikeGit, "--glob=!.wheelhouse"], {
    cwd: dir,
    stdin: "ignore",
    timeout: 5000,
    reject: false,
  });
  return stdout
    .split("\0")
    .slice(0, -1)
    .sort((a, b) => a.length - b.length || (a < b ? -1 : 1))
    .map((path) => {
      const lower = path.toLowerCase();
      return { path, lower, name: lower.slice(lower.lastIndexOf("/") + 1) };
    });
}

/** One listing serves a burst of keystrokes. */
const listings = new LRUCache<string, Candidate[]>({
  max: 50,
  ttl: 3000,
  ttlAutopurge: true,
  ignoreFetchAbort: true,
  fetchMethod: listFiles,
});

function holdsInOrder(text: string, letters: string): boolean {
  let from = 0;
  for (const letter of letters) {
    from = text.indexOf(letter, from) + 1;
    if (from === 0) return false;
  }
  return true;
}

/** From the best kind of match to the weakest. */
const matchers: ((file: Candidate, query: string) => boolean)[] = [
  ({ name, lower }, query) => name === query || lower === query || name.startsWith(`${query}.`),
  ({ name }, query) => name.startsWith(query),
  ({ lower }, query) => lower.startsWith(query),
  ({ name }, query) => name.includes(query),
  ({ lower }, query) => lower.includes(query),
  ({ name }, query) => holdsInOrder(name, query),
  ({ lower }, query) => holdsInOrder(lower, query),
];

export async function matchFiles(dir: string, typed: string): Promise<string[]> {
  if (!existsSync(dir)) return [];
  const query = typed.toLowerCase().replace(/^\.\//, "");
  const files = await listings.forceFetch(dir);
  if (query === "") return files.slice(0, shown).map(({ path }) => path);
  const found = new Set<string>();
  for (const matches of matchers) {
    for (const file of files) {
      if (matches(file, query) && found.add(file.path).size === shown) return [...found];
    }
  }
  return [...found];
}
