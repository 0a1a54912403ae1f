import { lazy, type ReactNode } from "react";
import { Deferred } from "../../ui/deferred.tsx";
import { takeIdleFocus } from "../../ui/focus.ts";
import type { Tab } from "./tabs.ts";

const ChangesTab = lazy(async () => ({ default: (await import("../changes/changes-tab.tsx")).ChangesTab }));
const ContextTab = lazy(async () => ({ default: (await import("../context/context-tab.tsx")).ContextTab }));
const PlanTab = lazy(async () => ({ default: (await import("../plans/plan-tab.tsx")).PlanTab }));
const TreeTab = lazy(async () => ({ default: (await import("../history/tree-tab.tsx")).TreeTab }));
const WorkerTab = lazy(async () => ({ default: (await import("../workers/worker-tab.tsx")).WorkerTab }));

function contentOf(tab: Tab): ReactNode {
  switch (tab.kind) {
    case "changes":
      return <ChangesTab />;
    case "context":
      return <ContextTab agentId={tab.of} />;
    case "plan":
      return <PlanTab />;
    case "tree":
      return <TreeTab />;
    case "worker":
      return <WorkerTab workerId={tab.of} />;
  }
}

/** It covers the transcript, which keeps its place meanwhile. */
export function TabPanel({ tab }: { tab: Tab }) {
  return (
    <section
      aria-label={tab.label}
      ref={takeIdleFocus}
      data-region
      tabIndex={-1}
      className="absolute inset-0 flex flex-col bg-canvas -outline-offset-2"
    >
      <Deferred>{contentOf(tab)}</Deferred>
    </section>
  );
}
