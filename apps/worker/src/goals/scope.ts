import { matchPaths } from "../checkout/match-paths.ts";

function globsOf(scopePath: string): string[] {
  const glob = scopePath.replace(/(^|\/)\.?$/, "");
  if (glob === "") return ["**"];
  return glob.endsWith("*") ? [glob] : [glob, `${glob}/**`];
}

/** Those of the paths that no folder, file or glob of a goal's scope covers. An empty scope is the whole repository. */
export function outsideScope(paths: string[], scope: string[]): Set<string> {
  if (scope.length === 0) return new Set();
  const inside = new Set(matchPaths(paths, scope.flatMap(globsOf)));
  return new Set(paths.filter((path) => !inside.has(path)));
}
