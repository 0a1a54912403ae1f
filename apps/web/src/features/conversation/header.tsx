import { Users } from "lucide-react";
import { Avatar } from "../../ui/avatar.tsx";
import { Badge } from "../../ui/badge.tsx";
import { MeterChip } from "../context/meter-chip.tsx";
import { NavigationButton } from "../shell/navigation-button.tsx";
import { useDetails } from "./details.ts";
import { useLive } from "./live.tsx";
import { ModelMenu } from "./model-menu.tsx";
import { SidebarButton } from "./sidebar.tsx";

const facesAtMost = 4;

export function Header() {
  const { space, title } = useDetails();
  const shown = title || "Untitled";
  return (
    <header data-region className="flex h-12 shrink-0 items-center gap-1 border-b px-3 sm:gap-2 sm:px-4">
      <title>{`${shown} · ${space.name} · Wheelhouse`}</title>
      <NavigationButton />
      <h1 className="min-w-0 flex-1 truncate font-semibold">{shown}</h1>
      {/* What comes and goes is next to the title, which gives way, so that the controls stay where they are. */}
      <ModeChip />
      <WhoIsHere />
      <ModelMenu />
      <div className="w-16 shrink-0">
        <MeterChip />
      </div>
      <SidebarButton />
    </header>
  );
}

function ModeChip() {
  const mode = useLive(({ state }) => state?.mode);
  if (!mode) return null;
  return (
    <Badge tone="accent" title={`Leave it with /${mode}`}>
      <span>
        {mode === "plan" ? "Plan" : "Vibe"} <span className="max-sm:sr-only">mode</span>
      </span>
    </Badge>
  );
}

function WhoIsHere() {
  const people = useLive((live) => live.people);
  const others = people.slice(facesAtMost).map(({ name }) => name);
  return (
    <>
      {/* On a phone, faces would leave the title no room. */}
      {people.length > 1 && (
        <p aria-hidden className="flex items-center gap-1 pl-1 text-muted text-xs tabular-nums sm:hidden">
          <Users className="size-3.5" /> {people.length}
        </p>
      )}
      <ul aria-label="Here now" className="flex shrink-0 items-center px-1 -space-x-0.5 max-sm:sr-only sm:min-w-5">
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
    </>
  );
}
