import type { KeyboardEvent } from "react";

/** Up and Down move the focus from row to row, starting with the last in view. Past the first or last they scroll. */
export function stepThroughRows(event: KeyboardEvent<HTMLElement>): void {
  const { key, target, currentTarget: view } = event;
  if (key !== "ArrowUp" && key !== "ArrowDown") return;
  const rows = [...view.querySelectorAll("article")];
  const focused = rows.indexOf(target as HTMLElement);
  if (focused === -1 && target !== view) return;
  const { bottom } = view.getBoundingClientRect();
  const next =
    focused === -1
      ? rows.findLast((row) => row.getBoundingClientRect().top < bottom)
      : rows[focused + (key === "ArrowUp" ? -1 : 1)];
  if (!next) return;
  event.preventDefault();
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
}
