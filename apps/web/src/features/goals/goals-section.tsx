import { useHasRole } from "../api/me.ts";
import { useLive } from "../conversation/live.tsx";
import { SidebarSection } from "../conversation/sidebar.tsx";
import { GoalCard } from "./goal-card.tsx";

export function GoalsSection() {
  const goals = useLive(({ state }) => state?.goals) ?? [];
  const maySet = useHasRole("member");
  const ended = goals.filter(({ standing }) => standing.status === "ended").reverse();
  const open = goals.filter((goal) => !ended.includes(goal));
  return (
    <SidebarSection title="Goals">
      {goals.length === 0 ? (
        <p className="text-xs text-muted">
          {maySet ? "None yet. /goal sets one that runs until it is proven, and /loop repeats a task." : "None yet."}
        </p>
      ) : (
        <ul className="space-y-2">
          {[...open, ...ended].map((goal) => (
            <GoalCard key={goal.id} goal={goal} />
          ))}
        </ul>
      )}
    </SidebarSection>
  );
}
