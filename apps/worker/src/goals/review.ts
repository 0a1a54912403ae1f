import type { Goal, Receipt } from "@wheelhouse/core/goals/goal";
import type { Checkout } from "../checkout/paths.ts";
import { changedBetween, fileAt } from "../checkout/snapshots.ts";
import { outsideScope } from "./scope.ts";
import { parseManifest, traceCommand } from "./trace-command.ts";

const testFile =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|e2e|testdata)\/|(^|[/._-])(test|spec)s?\.\w+$|(^|\/)test_[^/]+$/i;
const testClass = /[a-z\d]Tests?\.\w+$/;

/** A new one counts too: a runner picks it up by its name alone. */
const testConfig =
  /(^|\/)((jest|vitest|playwright|cypress|karma|ava)\.(config|conf|workspace|setup)\.\w+|\.(mocharc|nycrc|c8rc|coveragerc|rspec|npmrc)(\.\w+)?|conftest\.py|\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|phpunit\.xml(\.dist)?|nextest\.toml)$/;

/** Files with other jobs too, and the part of each that configures tests. */
const sharedConfig: [RegExp, (text: string) => unknown][] = [
  [/(^|\/)package\.json$/, (text) => ["jest", "mocha", "ava", "nyc", "c8"].map((key) => parseManifest(text)[key])],
  [
    /(^|\/)(pyproject\.toml|setup\.cfg)$/,
    (text) =>
      text.split(/^(?=\[)/m).flatMap((part) => (/^\[(tool[.:])?(pytest|coverage|tox)/.test(part) ? part.trim() : [])),
  ],
  [/(^|\/)vite\.config\.\w+$/, (text) => /\btest\s*:.*/s.exec(text)?.[0]],
];

/** The changes since a goal began that could have made its verify command pass without earning it, or left its scope. */
export async function changesToReview(checkout: Checkout, goal: Goal, to: string): Promise<Receipt["review"]> {
  const from = goal.baseline?.tree ?? to;
  const changes = await changedBetween(checkout, from, to);
  if (changes.length === 0) return [];
  const paths = changes.map(({ path }) => path);
  const outside = outsideScope(paths, goal.terms?.paths ?? []);
  const trace = await traceCommand(goal.verify ?? "", (path) => fileAt(checkout, from, path));

  async function differs(path: string, part: (text: string) => unknown): Promise<boolean> {
    const texts = await Promise.all([fileAt(checkout, from, path), fileAt(checkout, to, path)]);
    const [before, after] = texts.map((text) => JSON.stringify(part(text ?? "")));
    return before !== after;
  }
  const scriptsRun = (text: string) => [...trace.packageScripts].map((name) => parseManifest(text).scripts?.[name]);

  const review: Receipt["review"] = [];
  for (const { path, status } of changes) {
    const configPart = sharedConfig.find(([name]) => name.test(path))?.[1];
    const isManifest = trace.packageScripts.size > 0 && /(^|\/)package\.json$/.test(path);
    if (status !== "added" && (testFile.test(path) || testClass.test(path))) review.push({ path, why: "test" });
    else if (trace.files.has(path) || (isManifest && (await differs(path, scriptsRun))))
      review.push({ path, why: "verify-script" });
    else if (testConfig.test(path) || (configPart && (await differs(path, configPart))))
      review.push({ path, why: "test-config" });
    else if (outside.has(path)) review.push({ path, why: "out-of-scope" });
  }
  return review;
}
