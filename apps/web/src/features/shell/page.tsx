import type { ReactNode } from "react";
import { NavigationButton } from "./navigation-button.tsx";

/** The header and the scrolling body of any page but a conversation. */
export function Page({ title, actions, children }: { title: string; actions?: ReactNode; children: ReactNode }) {
  return (
    <>
      <title>{`${title} · Wheelhouse`}</title>
      <header className="flex h-12 shrink-0 items-center gap-2 border-b px-3 sm:gap-3 sm:px-4">
        <NavigationButton />
        <h1 className="min-w-0 flex-1 truncate font-semibold">{title}</h1>
        {actions}
      </header>
      <div className="relative flex min-h-0 flex-1 flex-col overflow-y-auto">{children}</div>
    </>
  );
}

export const Column = ({ children }: { children: ReactNode }) => (
  <div className="mx-auto flex w-full max-w-2xl min-w-0 flex-col gap-10 px-4 py-6 sm:px-8 sm:py-8">{children}</div>
);
