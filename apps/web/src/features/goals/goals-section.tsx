import type { Goal } from "@wheelhouse/core/goals/goal";
import { isOver } from "@wheelhouse/core/goals/words";
import { useHasRole } from "../api/me.ts";
import { useLive } from "../conversation/live.tsx";
import { SidebarSection } from "../conversation/sidebar.tsx";
import { Fold } from "../transcript/fold.tsx";
import { GoalCard } from "./goal-card.tsx";

const Cards = ({ goals }: { goals: Goal[] }) => (
  <ul className="space-y-2">
    {goals.map((goal) => (
      <GoalCard key={goal.id} goal={goal} />
    ))}
  </ul>
);

export function GoalsSection() {
  const goals = useLive(({ state }) => state?.goals) ?? [];
  const maySet = useHasRole("member");
  const [latest, ...earlier] = goals.filter(isOver).reverse();
  const open = goals.filter((goal) => !isOver(goal));
  return (
    <SidebarSection title="Goals">
      {goals.length === 0 ? (
        <p className="text-xs text-muted">
          {maySet ? "None yet. /goal sets one that runs until it is proven, and /loop repeats a task." : "None yet."}
        </p>
      ) : (
        <Cards goals={latest ? [...open, latest] : open} />
      )}
      {earlier.length > 0 && (
        <Fold id="earlier-goals" label={`${earlier.length} earlier`}>
          <Cards goals={earlier} />
        </Fold>
      )}
    </SidebarSection>
  );
}
