// main.ts starts this in namespaces of its own.
import { compare } from "./comparison/compare.ts";
import { rows } from "./comparison/rows.ts";
import { featureNames, runFeatures } from "./harness/feature.ts";
import { chosen, options } from "./options.ts";

const { results, table } = options.features
  ? await runFeatures(chosen(featureNames()))
  : await compare(chosen(rows), !options["no-peers"]);

// A scenario that failed half-way may have left a socket open.
process.stdout.write(`${options.json ? JSON.stringify(results) : table}\n`, () => process.exit());
