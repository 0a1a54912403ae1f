import type { ReactNode } from "react";

/** A bordered list. With no rows it shows `empty`, which says what to do next. */
export function Rows({ empty, children }: { empty?: string; children: ReactNode[] }) {
  if (children.length === 0) return <p className="rounded-lg border border-dashed p-4 text-muted">{empty}</p>;
  return <ul className="divide-y rounded-lg border">{children}</ul>;
}

type RowProps = { icon?: ReactNode; title: ReactNode; detail?: ReactNode; children?: ReactNode };

/** Its children are the controls at its end. */
export function Row({ icon, title, detail, children }: RowProps) {
  return (
    <li className="relative flex min-h-12 items-center gap-3 px-3 py-2">
      {icon}
      <div className="min-w-0 flex-1">
        <div className="font-medium wrap-anywhere">{title}</div>
        {detail && <div className="truncate text-xs text-muted">{detail}</div>}
      </div>
      {children}
    </li>
  );
}

export function Section({ title, about, children }: { title: string; about?: ReactNode; children?: ReactNode }) {
  return (
    <section className="flex flex-col gap-4">
      <div>
        <h2 className="text-base font-semibold">{title}</h2>
        {about && <p className="mt-1 text-muted">{about}</p>}
      </div>
      {children}
    </section>
  );
}
