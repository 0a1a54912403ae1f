import { formatMoney } from "../budget/money.ts";

/** What some calls of the ledger add up to. `input` counts cached tokens too. */
export type Totals = {
  calls: number;
  input: number;
  cacheRead: number;
  output: number;
  /** Micro-dollars, of the calls whose price is known. */
  cost: number;
  /** Calls whose price is unknown. */
  unpriced: number;
  /** Calls that are running or were cut off. They count at what was reserved for them, as in every cap. */
  unsettled: number;
};

export type Group = { key: string; label: string; totals: Totals };

export function addUp(parts: Totals[]): Totals {
  const sum: Totals = { calls: 0, input: 0, cacheRead: 0, output: 0, cost: 0, unpriced: 0, unsettled: 0 };
  const keys = Object.keys(sum) as (keyof Totals)[];
  for (const part of parts) for (const key of keys) sum[key] += part[key];
  return sum;
}

export const tokensOf = ({ input, output }: Totals): number => input + output;

/** The largest first, at most `most` of them: the last then stands for all the rest. */
export function largest<Each extends Group>(groups: Each[], most: number, measure = (totals: Totals) => totals.cost) {
  const sorted = groups.toSorted(
    (a, b) => measure(b.totals) - measure(a.totals) || tokensOf(b.totals) - tokensOf(a.totals),
  );
  const cut = sorted.length > most ? most - 1 : most;
  return { shown: sorted.slice(0, cut), rest: sorted.slice(cut) };
}

export function formatCost({ cost, unpriced }: Pick<Totals, "cost" | "unpriced">): string {
  if (unpriced === 0) return formatMoney(cost);
  return cost === 0 ? formatMoney(null) : `${formatMoney(cost)} + unknown`;
}

export const formatCount = (count: number): string => count.toLocaleString("en-US");

export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export const formatShare = (part: number, whole: number): string =>
  `${whole > 0 ? Math.round((part / whole) * 100) : 0}%`;

export const totalsColumns = ["Cost", "Calls", "Tokens in", "Cache hits", "Tokens out"];

export const totalsCells = (totals: Totals): string[] => [
  formatCost(totals),
  formatCount(totals.calls),
  formatCount(totals.input),
  formatShare(totals.cacheRead, totals.input),
  formatCount(totals.output),
];

/** What a reader must know about a total, in sentences. */
export const caveatsOf = ({ unpriced, unsettled }: Totals): string[] => [
  ...(unpriced > 0
    ? [
        `The price of ${counted(unpriced, "call")} is unknown, so no sum holds it. An admin can set prices in Settings → Models.`,
      ]
    : []),
  ...(unsettled > 0
    ? [`The cost holds what is reserved for ${counted(unsettled, "call")} still running or cut off.`]
    : []),
];
