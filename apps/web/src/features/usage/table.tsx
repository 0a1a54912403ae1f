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
      <table className="w-full text-right tabular-nums [&_:is(th,td)]:px-3 [&_:is(th,td)]:py-2">
        <thead className="text-xs whitespace-nowrap text-muted">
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
              <th scope="row" className="min-w-32 text-left font-medium wrap-anywhere">
                {colour && <span className="mr-2 inline-block size-2.5 rounded-xs" style={{ background: colour }} />}
                {label}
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
