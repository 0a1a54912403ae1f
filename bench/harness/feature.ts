import { readdirSync } from "node:fs";
import { attempt, rounded, tableOf, withUnit } from "./report.ts";

/** Lower is better. `budget` is the most that the figure should be. */
export type Figure = { name: string; value: number; unit: string; budget?: number };

const folder = new URL("../features/", import.meta.url);

export const featureNames = (): string[] =>
  readdirSync(folder)
    .flatMap((file) => file.match(/^([\w-]+)\.ts$/)?.[1] ?? [])
    .sort();

async function measure(name: string): Promise<Figure[]> {
  const feature: { default: () => Promise<Figure[]> } = await import(new URL(`${name}.ts`, folder).href);
  return feature.default();
}

export async function runFeatures(names: string[]) {
  const figures: Figure[] = [];
  for (const feature of names) {
    const measured = (await attempt(feature, "Wheelhouse", () => measure(feature))) ?? [];
    figures.push(...measured.map((figure) => ({ ...figure, name: `${feature}/${figure.name}` })));
  }
  const rows = figures.map(({ name, value, unit, budget }) => [
    `\`${name}\``,
    withUnit(value, unit) + (value > (budget ?? Infinity) ? " (over)" : ""),
    withUnit(budget, unit),
  ]);
  return {
    results: figures.map((figure) => ({ ...figure, value: rounded(figure.value) })),
    table: tableOf(["name", "Wheelhouse", "budget"], rows),
  };
}
