import clsx from "clsx";
import { PanelRight } from "lucide-react";
import { type ReactNode, type Ref, type RefObject, useEffect, useRef } from "react";
import { createStore, useStore } from "zustand";
import { IconButton } from "../../ui/button.tsx";
import { keep, recall } from "../composer/storage.ts";
import { Chevron } from "../transcript/fold.tsx";
import { isFreeEscape } from "./focus.ts";
import { useLive } from "./live.tsx";

/** Each section's share of the height. It does not depend on what is in them, so that none moves another. */
const shares = { Goals: "grow-10", Workers: "grow-6", Todo: "grow-6" };
type Title = keyof typeof shares;

const closedKey = "wheelhouse:sidebar-closed";
const foldedKey = (title: Title) => `wheelhouse:sidebar-folded:${title}`;
const choice = createStore<{ open?: boolean } & { [Folded in Title]?: boolean }>(() => ({}));
const coversChat = () => !matchMedia("(min-width: 64rem)").matches;

const showSidebar = (open: boolean): void => choice.setState({ open });

function fold(title: Title, isFolded: boolean): void {
  keep(foldedKey(title), isFolded);
  choice.setState({ [title]: isFolded });
}

export function showSection(title: Title): void {
  fold(title, false);
  showSidebar(true);
}

/** Gets out of the way of what lies beneath it on a narrow screen. */
export function uncoverChat(): void {
  if (coversChat()) showSidebar(false);
}

/** It never opens by itself, which would move the chat: a wide screen starts with it, unless it was closed there. */
const useIsOpen = (): boolean =>
  useStore(choice, ({ open }) => open) ?? (matchMedia("(min-width: 80rem)").matches && !recall<boolean>(closedKey));

export function SidebarButton() {
  const open = useIsOpen();
  const hasContent = useLive(({ state }) => [state?.goals, state?.todo, state?.workers].some((list) => list?.length));
  function toggle() {
    if (!coversChat()) keep(closedKey, open);
    showSidebar(!open);
  }
  return (
    <IconButton label="Goals, todo and workers" aria-expanded={open} className="relative" onClick={toggle}>
      <PanelRight />
      {hasContent && !open && <span className="absolute top-0.5 right-0.5 size-2 rounded-full bg-accent" />}
    </IconButton>
  );
}

export function Sidebar({ children }: { children: ReactNode }) {
  if (!useIsOpen()) return null;
  return (
    <aside
      aria-label="Goals, todo and workers"
      data-region
      tabIndex={-1}
      onKeyDown={(event) => isFreeEscape(event.nativeEvent) && uncoverChat()}
      className="flex w-80 max-w-full shrink-0 flex-col divide-y overflow-y-auto border-l bg-surface -outline-offset-2 max-lg:absolute max-lg:inset-y-0 max-lg:right-0 max-lg:z-20 max-lg:shadow-pop"
    >
      {children}
    </aside>
  );
}

type SectionProps = {
  ref: Ref<HTMLElement>;
  title: Title;
  count: string | false;
  tools?: ReactNode;
  /** Stays below what scrolls. */
  footer?: ReactNode;
  children: ReactNode;
};

/** A pane that scrolls by itself. Folding it gives its room to the others. */
export function SidebarSection({ ref, title, count, tools, footer, children }: SectionProps) {
  const isFolded = useStore(choice, (chosen) => chosen[title]) ?? recall<boolean>(foldedKey(title)) ?? false;
  return (
    <section
      ref={ref}
      aria-label={title}
      tabIndex={-1}
      className={clsx("flex shrink-0 flex-col -outline-offset-2", !isFolded && ["min-h-32 basis-0", shares[title]])}
    >
      <div className="flex h-9 shrink-0 items-center gap-2 px-2 text-muted text-xs">
        <h2 className="font-semibold">
          <button
            type="button"
            aria-expanded={!isFolded}
            onClick={() => fold(title, !isFolded)}
            className="flex h-7 items-center gap-1 rounded pr-1 hover:text-ink"
          >
            <Chevron open={!isFolded} />
            {title}
          </button>
        </h2>
        <span className="flex-1 truncate">{count}</span>
        {tools}
      </div>
      <div
        hidden={isFolded}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
        tabIndex={0}
        className="relative min-h-0 flex-1 overflow-y-auto px-3 pb-2 -outline-offset-2 [scrollbar-gutter:stable]"
      >
        {children}
      </div>
      <div hidden={isFolded}>{footer}</div>
    </section>
  );
}

/** Shows the last row as a list grows, if that is this person's doing. What others add never scrolls a section. */
export function useScrollToAdded(list: RefObject<HTMLElement | null>, length: number, isOwn: boolean): void {
  const before = useRef(length);
  useEffect(() => {
    if (isOwn && length > before.current) list.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
    before.current = length;
  });
}
