import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    json: { type: "boolean", default: false },
    features: { type: "boolean", default: false },
    "no-peers": { type: "boolean", default: false },
    "no-build": { type: "boolean", default: false },
    profile: { type: "string" },
  },
});

export const options = { ...values, names: positionals };

/** The names on the command line, or all if it has none. */
export function chosen<Name extends string>(all: readonly Name[]): Name[] {
  const unknown = options.names.find((name) => !all.some((each) => each === name));
  if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from ${all.join(", ")}.`);
  return all.filter((name) => options.names.length === 0 || options.names.includes(name));
}
