import type { ReactNode } from "react";

/** Suggests a next step, beside the button that takes it. */
export function Offer({ title, about, children }: { title: ReactNode; about: string; children: ReactNode }) {
  return (
    <section className="flex flex-wrap items-center gap-4 rounded-lg border bg-surface p-4">
      <div className="min-w-56 flex-1">
        <h2 className="flex items-center gap-2 font-semibold">{title}</h2>
        <p className="mt-1 text-muted">{about}</p>
      </div>
      {children}
    </section>
  );
}
