import { formatMoney } from "@wheelhouse/core/budget/money";
import { addUp, formatCost, formatCount, largest, type Totals, tokensOf } from "@wheelhouse/core/usage/totals";
import type { Outputs } from "../api/client.tsx";

export type Usage = Outputs["usage"]["overTime"];
export type Dimension = "person" | "space" | "model";

/** `byPeriod` has an entry for each of the span's periods. */
export type Series = { key: string; label: string; colour: string; totals: Totals; byPeriod: Totals[] };

const compact = new Intl.NumberFormat("en-US", { notation: "compact" });

export const measures = {
  cost: {
    title: "Cost",
    of: (totals: Totals) => totals.cost,
    format: formatCost,
    tick: (micros: number) => formatMoney(micros).replace(/\.00$/, ""),
  },
  tokens: {
    title: "Tokens",
    of: tokensOf,
    format: (totals: Totals) => formatCount(tokensOf(totals)),
    tick: compact.format,
  },
};

export type Measure = (typeof measures)[keyof typeof measures];

// Apart for the common kinds of colour blindness, and at least 3:1 against the page.
const colours = [
  "var(--color-accent)",
  "light-dark(#c26a00, #f0b455)",
  "light-dark(#00856a, #4fd1b0)",
  "light-dark(#b8478f, #f08ac6)",
  "light-dark(#2b8fc9, #3f9bd4)",
];
const restColour = "light-dark(#858994, #7b7f8a)";

/** The largest groups, each with a colour, and one series for all the rest. */
export function seriesOf(usage: Usage, by: Dimension, measure: Measure) {
  const join = (groups: Usage[Dimension], key: string, label: string, colour = restColour): Series => {
    const points = groups.flatMap((group) => group.points);
    const byPeriod = usage.periods.map((_, index) =>
      addUp(points.filter(({ period }) => period === index).map(({ totals }) => totals)),
    );
    return { key, label, colour, byPeriod, totals: addUp(byPeriod) };
  };
  const { shown, rest } = largest(usage[by], colours.length + 1, measure.of);
  const own = shown.map((group, index) => join([group], group.key, group.label, colours[index]));
  return {
    drawn: rest.length > 0 ? [...own, join(rest, "", `${rest.length} others`)] : own,
    listed: [...own, ...rest.map((group) => ({ ...group, colour: restColour }))],
  };
}

export const periodNames = ({ periods, unit }: Usage): string[] => {
  const part = unit === "day" ? ({ day: "numeric" } as const) : ({ year: "numeric" } as const);
  return periods.map(new Intl.DateTimeFormat(undefined, { month: "short", timeZone: "UTC", ...part }).format);
};
