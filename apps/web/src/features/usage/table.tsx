type Props = {
  title: string;
  head: string[];
  rows: { key: string; label: string; colour?: string; cells: string[] }[];
};

/** A row's colour ties it to the chart, so the table is also its legend. */
export function Table({ title, head: [corner, ...columns], rows }: Props) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
    <section aria-label={title} tabIndex={0} className="overflow-x-auto rounded-lg border">
      <table className="w-full text-right text-xs tabular-nums [&_:is(th,td)]:px-2.5 [&_:is(th,td)]:py-2">
        <thead className="whitespace-nowrap text-muted">
          <tr className="*:font-medium">
            <th scope="col" className="text-left">
              {corner}
            </th>
            {columns.map((column, index) => (
              <th key={index} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ key, label, colour, cells }) => (
            <tr key={key} className="border-t">
              <th scope="row" className="min-w-36 text-left font-medium wrap-anywhere">
                <span className="flex items-center gap-2">
                  {colour && <span className="size-2.5 shrink-0 rounded-xs" style={{ background: colour }} />}
                  {label}
                </span>
              </th>
              {cells.map((cell, index) => (
                <td key={index} className="whitespace-nowrap">
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
