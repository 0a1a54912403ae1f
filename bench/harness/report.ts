import { availableParallelism, cpus, loadavg, totalmem } from "node:os";
import { messageOf } from "@wheelhouse/core/refusal";

const loadAtStart = loadavg()[0];

export const rounded = (value: number): number => Number(value.toFixed(Math.abs(value) < 100 ? 2 : 0));

export const withUnit = (value: number | undefined, unit: string): string =>
  value === undefined ? "–" : `${rounded(value).toLocaleString("en-US")} ${unit}`;

/** A Markdown table, with the machine that it was measured on. */
export function tableOf(heading: string[], rows: string[][]): string {
  const lines = [heading, heading.map((_, column) => (column ? "--:" : "---")), ...rows];
  const machine = `${availableParallelism()} cores (${cpus()[0]?.model}), ${Math.round(totalmem() / 2 ** 30)} GiB`;
  const footer = `${machine}, Linux, Node ${process.versions.node}. Load average at the start: ${loadAtStart}.`;
  return [...lines.map((cells) => `| ${cells.join(" | ")} |`), "", footer].join("\n");
}

/** A benchmark that fails is reported and fails the run, but the others still give their figures. */
export async function attempt<T>(name: string, side: string, work: () => Promise<T>): Promise<T | undefined> {
  console.error(`Measuring ${name} on ${side}…`);
  // It names the CPU profiles.
  process.env.BENCH_NAME = name;
  try {
    return await work();
  } catch (error) {
    console.error(`${name} failed on ${side}: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
