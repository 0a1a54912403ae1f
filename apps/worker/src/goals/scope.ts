import { runInNewContext } from "node:vm";
import picomatch from "picomatch";

const matchingMs = 1000;

function globsOf(scopePath: string): string[] {
  // Folders such as `app/(shop)` and `c++` are names, not the groups of a regular expression.
  const glob = scopePath.replace(/[()|+"]/g, "\\$&").replace(/(^|\/)\.?$/, "");
  if (glob === "") return ["**"];
  return glob.endsWith("*") ? [glob] : [glob, `${glob}/**`];
}

/** Those of the paths that no folder, file or glob of a goal's scope covers. An empty scope is the whole repository. */
export function outsideScope(paths: string[], scope: string[]): Set<string> {
  if (scope.length === 0) return new Set();
  const covers = picomatch(scope.flatMap(globsOf), { dot: true, nonegate: true });
  const outside = new Set(paths);
  function match() {
    for (const path of paths) if (covers(path)) outside.delete(path);
  }
  try {
    // A glob with many stars can backtrack for hours, and only a script's time limit interrupts that.
    runInNewContext("match()", { match }, { timeout: matchingMs });
  } catch {
    // What is not known to be inside is left for a person to review.
  }
  return outside;
}
