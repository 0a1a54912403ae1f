import { type ReactNode, useLayoutEffect, useRef } from "react";
import { NavigationButton } from "./navigation-button.tsx";

type PageProps = {
  title: string;
  /** The part of the page that is open, for the browser's tab and history. */
  part?: string;
  actions?: ReactNode;
  children: ReactNode;
};

/** The header and the scrolling body of any page but a conversation. */
export function Page({ title, part, actions, children }: PageProps) {
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void body.current?.scrollTo(0, 0), [part]);
  return (
    <>
      <title>{[part, title, "Wheelhouse"].filter(Boolean).join(" · ")}</title>
      <header className="flex h-12 shrink-0 items-center gap-2 border-b px-3 sm:gap-3 sm:px-4">
        <NavigationButton />
        <h1 className="min-w-0 flex-1 truncate font-semibold">{title}</h1>
        {actions}
      </header>
      <div
        ref={body}
        data-region
        tabIndex={-1}
        className="outline-none relative flex min-h-0 flex-1 flex-col overflow-y-auto [scrollbar-gutter:stable]"
      >
        {children}
      </div>
    </>
  );
}

export const Column = ({ children }: { children: ReactNode }) => (
  <div className="in-order mx-auto flex w-full max-w-2xl min-w-0 flex-col gap-10 px-4 py-6 sm:px-8 sm:py-8">
    {children}
  </div>
);
