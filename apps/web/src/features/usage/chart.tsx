import { addUp } from "@wheelhouse/core/usage/totals";
import type { Measure, Series } from "./series.ts";

type Props = { title: string; series: Series[]; periods: string[]; measure: Measure };

/** A round number at or above the value, whose half is round too. */
function ceilingOf(value: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 2)));
  return power * ([1, 1.2, 1.6, 2, 3, 4, 5, 6, 8].find((step) => step * power >= value) ?? 10);
}

const percent = (share: number) => `${share * 100}%`;

/** Stacked bars. All is placed in percentages, so the chart fits any width while its text keeps its size. */
export function Chart({ title, series, periods, measure }: Props) {
  const columns = periods.map((name, index) => {
    const parts = series.flatMap(({ byPeriod, ...each }) => {
      const totals = byPeriod[index];
      return totals?.calls ? [{ ...each, totals }] : [];
    });
    return { name, parts, total: addUp(parts.map(({ totals }) => totals)) };
  });
  const top = ceilingOf(Math.max(...columns.map(({ total }) => measure.of(total))));
  const slot = 1 / periods.length;
  const middle = Math.floor(periods.length / 2);
  const labels = [
    { name: periods[0], x: 0, anchor: "start" },
    { name: periods[middle], x: (middle + 0.5) * slot, anchor: "middle" },
    { name: periods.at(-1), x: 1, anchor: "end" },
  ] as const;

  return (
    <div className="pt-2 pb-6 pl-14">
      <svg
        role="img"
        aria-label={`${title}. The tables below hold its figures.`}
        className="h-48 w-full overflow-visible fill-muted text-xs tabular-nums"
      >
        {[0, 0.5, 1].map((share) => (
          <g key={share}>
            <line x2="100%" y1={percent(1 - share)} y2={percent(1 - share)} className="stroke-line" />
            <text x={-8} y={percent(1 - share)} dy="0.32em" textAnchor="end">
              {share > 0 ? measure.tick(top * share) : 0}
            </text>
          </g>
        ))}
        {columns.map(({ name, parts, total }, index) => (
          <g key={name} className="group">
            <title>
              {[
                `${name}: ${measure.format(total)}`,
                ...parts.map((part) => `${part.label}: ${measure.format(part.totals)}`),
              ].join("\n")}
            </title>
            <rect
              x={percent(index * slot)}
              width={percent(slot)}
              height="100%"
              className="fill-transparent group-hover:fill-hover"
            />
            {parts.map(({ key, colour, totals }, level) => (
              <rect
                key={key}
                x={percent((index + 0.15) * slot)}
                width={percent(slot * 0.7)}
                y={percent(1 - measure.of(addUp(parts.slice(0, level + 1).map((part) => part.totals))) / top)}
                height={percent(measure.of(totals) / top)}
                style={{ fill: colour }}
              />
            ))}
          </g>
        ))}
        {labels.map(({ name, x, anchor }) => (
          <text key={anchor} x={percent(x)} y="100%" dy="1.5em" textAnchor={anchor}>
            {name}
          </text>
        ))}
      </svg>
    </div>
  );
}
