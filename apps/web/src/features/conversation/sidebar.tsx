import { PanelRight } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { createStore, useStore } from "zustand";
import { IconButton } from "../../ui/button.tsx";
import { useLive } from "./live.tsx";

const GoalsSection = lazy(async () => ({ default: (await import("../goals/goals-section.tsx")).GoalsSection }));
const TodoSection = lazy(async () => ({ default: (await import("../todo/todo-section.tsx")).TodoSection }));
const WorkersSection = lazy(async () => ({ default: (await import("../workers/workers-section.tsx")).WorkersSection }));

/** Until the person chooses, a wide screen shows the sidebar once it has something in it. */
const choice = createStore<{ open?: boolean }>(() => ({}));
const isWide = () => matchMedia("(min-width: 64rem)").matches;

export const showSidebar = (open = true): void => choice.setState({ open });

function useIsOpen(): boolean {
  const hasContent = useLive(({ state }) => [state?.goals, state?.todo, state?.workers].some((list) => list?.length));
  return useStore(choice, ({ open }) => open) ?? (hasContent && isWide());
}

export function SidebarButton() {
  const open = useIsOpen();
  return (
    <IconButton label="Goals, todo and workers" aria-expanded={open} onClick={() => showSidebar(!open)}>
      <PanelRight />
    </IconButton>
  );
}

export function Sidebar() {
  if (!useIsOpen()) return null;
  return (
    <aside
      aria-label="Goals, todo and workers"
      className="w-80 max-w-full shrink-0 divide-y overflow-y-auto border-l bg-surface max-lg:absolute max-lg:inset-y-0 max-lg:right-0 max-lg:z-20 max-lg:shadow-pop"
    >
      <Suspense>
        <GoalsSection />
        <WorkersSection />
        <TodoSection />
      </Suspense>
    </aside>
  );
}

export function SidebarSection({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title} className="space-y-2 p-3">
      <div className="flex h-6 items-center justify-between gap-2">
        <h2 className="font-semibold text-muted text-xs">{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}
