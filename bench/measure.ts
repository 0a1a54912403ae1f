// main.ts starts this in namespaces of its own.
import { featureNames, runFeatures } from "./harness/feature.ts";
import { chosen, options } from "./options.ts";

const { results, table } = await runFeatures(chosen(featureNames()));

// A scenario that failed half-way may have left a socket open.
process.stdout.write(`${options.json ? JSON.stringify(results) : table}\n`, () => process.exit());
