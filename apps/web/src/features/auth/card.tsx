import type { ReactNode } from "react";
import { Logo } from "../../ui/logo.tsx";

/** The frame of every page for someone who is not signed in. */
export function Card({ title, about, children }: { title: string; about?: ReactNode; children?: ReactNode }) {
  return (
    <main className="flex min-h-dvh flex-col items-center gap-6 bg-surface px-4 pt-[12dvh] pb-8 text-base">
      <title>{`${title} · Wheelhouse`}</title>
      <Logo />
      <div className="flex w-full max-w-sm flex-col gap-5 rounded-xl border bg-canvas p-6 text-sm shadow-xs">
        <div>
          <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
          {about && <p className="mt-1 text-muted wrap-anywhere">{about}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}
