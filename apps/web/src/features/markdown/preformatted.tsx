import clsx from "clsx";
import type { ReactNode } from "react";

export function Preformatted({ className, children }: { className?: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
    <pre tabIndex={0} className={clsx("overflow-auto font-mono text-xs leading-5 -outline-offset-2", className)}>
      {children}
    </pre>
  );
}
