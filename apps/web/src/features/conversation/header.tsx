import { Cpu } from "lucide-react";
import { Avatar } from "../../ui/avatar.tsx";
import { Badge } from "../../ui/badge.tsx";
import { MeterChip } from "../context/meter-chip.tsx";
import { NavigationButton } from "../shell/navigation-button.tsx";
import { ScriptedBadge } from "../transcript/row-view.tsx";
import { useDetails } from "./details.ts";
import { useLive } from "./live.tsx";
import { SidebarButton } from "./sidebar.tsx";

const facesAtMost = 4;

export function Header() {
  const { space, title } = useDetails();
  const shown = title || "New conversation";
  return (
    <header className="flex h-12 shrink-0 items-center gap-2 border-b px-3 sm:gap-3 sm:px-4">
      <title>{`${shown} · ${space.name} · Wheelhouse`}</title>
      <NavigationButton />
      <h1 className="min-w-0 flex-1 truncate font-semibold">{shown}</h1>
      <ModeChip />
      <ModelChip />
      {/* Its place is kept, since its figure comes a moment later. */}
      <div className="flex w-17 shrink-0 justify-end">
        <MeterChip />
      </div>
      <WhoIsHere />
      <SidebarButton />
    </header>
  );
}

function ModeChip() {
  const mode = useLive(({ state }) => state?.mode);
  if (!mode) return null;
  return (
    <Badge tone="accent" title={`Leave it with /${mode}`}>
      {mode === "plan" ? "Plan mode" : "Vibe mode"}
    </Badge>
  );
}

function ModelChip() {
  const { model } = useDetails();
  if (!model) return null;
  return (
    <p title="Switch with /model" className="flex min-w-0 max-w-2/5 items-center gap-1.5 text-muted text-xs">
      <Cpu className="size-3.5 max-sm:hidden" />
      <span className="sr-only">Model: </span>
      <span className="truncate max-sm:sr-only">{model.name}</span>
      {model.scripted && <ScriptedBadge />}
    </p>
  );
}

function WhoIsHere() {
  const people = useLive((live) => live.people);
  const others = people.slice(facesAtMost).map(({ name }) => name);
  return (
    <ul aria-label="Here now" className="flex min-w-5 shrink-0 items-center -space-x-0.5">
      {people.slice(0, facesAtMost).map(({ id, name }) => (
        <li key={id} className="flex">
          <Avatar name={name} size="sm" className="ring-2 ring-canvas" />
          <span className="sr-only">{name}</span>
        </li>
      ))}
      {others.length > 0 && (
        <li title={others.join(", ")} className="pl-2 text-muted text-xs">
          +{others.length}
          <span className="sr-only">: {others.join(", ")}</span>
        </li>
      )}
    </ul>
  );
}
