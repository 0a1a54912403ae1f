/** Lines added and removed, for figures that change while they are shown: each has a column of its own. */
export const CountColumns = ({ added, removed }: { added: number; removed: number }) => (
  <span className="shrink-0 whitespace-nowrap font-mono *:inline-block *:min-w-[4ch]">
    <span className="text-success">{`+${added}`}</span> <span className="text-danger">{`−${removed}`}</span>
  </span>
);
