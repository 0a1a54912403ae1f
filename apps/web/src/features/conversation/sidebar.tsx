import { PanelRight } from "lucide-react";
import type { ReactNode } from "react";
import { createStore, useStore } from "zustand";
import { IconButton } from "../../ui/button.tsx";
import { keep, recall } from "../composer/storage.ts";
import { isFreeEscape } from "./focus.ts";
import { useLive } from "./live.tsx";

const closedKey = "wheelhouse:sidebar-closed";
const choice = createStore<{ open?: boolean }>(() => ({}));
const coversChat = () => !matchMedia("(min-width: 64rem)").matches;

export const showSidebar = (open = true): void => choice.setState({ open });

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
      className="w-80 max-w-full shrink-0 divide-y overflow-y-auto border-l bg-surface -outline-offset-2 max-lg:absolute max-lg:inset-y-0 max-lg:right-0 max-lg:z-20 max-lg:shadow-pop"
    >
      {children}
    </aside>
  );
}

export function SidebarSection({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title} tabIndex={-1} className="space-y-2 p-3 -outline-offset-2">
      <div className="flex h-6 items-center justify-between gap-2">
        <h2 className="font-semibold text-muted text-xs">{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}
