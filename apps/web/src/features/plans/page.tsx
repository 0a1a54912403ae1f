import type { ReactNode } from "react";
import { takeIdleFocus } from "../../ui/focus.ts";
import { column } from "../transcript/row-view.tsx";

/** The part of the Plan tab that scrolls. */
export const Page = ({ children }: { children: ReactNode }) => (
  <div
    ref={takeIdleFocus}
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
    tabIndex={0}
    className="min-h-0 min-w-0 flex-1 overflow-y-auto -outline-offset-2 [scrollbar-gutter:stable]"
  >
    <div className={`${column} py-4 leading-6`}>{children}</div>
  </div>
);
