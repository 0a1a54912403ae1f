import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

/** Folds away what few people need. */
export function Disclosure({ summary, open, children }: { summary: ReactNode; open?: boolean; children: ReactNode }) {
  return (
    <details open={open} className="group/disclosure">
      <summary className="flex w-fit items-center gap-1 rounded py-1 text-muted hover:text-ink">
        <ChevronRight className="group-open/disclosure:rotate-90" /> {summary}
      </summary>
      <div className="mt-2">{children}</div>
    </details>
  );
}
