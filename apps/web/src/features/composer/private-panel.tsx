import clsx from "clsx";
import { EyeOff, X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../../ui/button.tsx";
import { isFreeEscape } from "../conversation/focus.ts";

type Props = { title: string; beside?: ReactNode; controls?: ReactNode; close(): void; children: ReactNode };

/** An answer for this person alone. It shrinks where room is short, so that the composer stays in view. */
export function PrivatePanel({ title, beside, controls, close, children }: Props) {
  return (
    <section
      aria-label={title}
      tabIndex={-1}
      onKeyDown={(event) => isFreeEscape(event.nativeEvent) && close()}
      className="-outline-offset-2 mt-2 flex min-h-9 flex-col overflow-hidden rounded-lg border bg-surface"
    >
      <div className="flex h-9 shrink-0 items-center gap-2 border-b pr-1 pl-3">
        <h2 className="max-w-1/2 shrink-0 truncate font-semibold">{title}</h2>
        <div className="flex min-w-0 flex-1 items-center gap-2">{beside}</div>
        {controls}
        <p className="flex shrink-0 items-center gap-1 text-muted text-xs">
          <EyeOff className="size-3" /> <span className={clsx(beside && "max-sm:sr-only")}>Only you see this</span>
        </p>
        <IconButton label="Close the answer" title="Close (Esc)" onClick={close}>
          <X className="size-3.5" />
        </IconButton>
      </div>
      {children}
    </section>
  );
}

export const panelBody = "overflow-y-auto px-3 py-2 leading-6 -outline-offset-2";
