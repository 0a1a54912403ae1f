/**
 * When a scroller's content shrinks at its end, or its view grows, the browser pulls all that is shown downwards. This
 * leaves blank room there instead, up to half the view, which later rows fill. Rows in the foot stay where they are too,
 * with room below them until they have gone.
 */
export function endRoom(view: HTMLElement, sheet: HTMLElement, list: HTMLElement, foot: HTMLElement) {
  let heldTop = 0;
  let belowFoot = 0;
  let [viewHeight, footHeight] = [view.clientHeight, foot.offsetHeight];
  function leaveBelowFoot(room: number) {
    [viewHeight, footHeight] = [view.clientHeight, foot.offsetHeight];
    belowFoot = foot.hasChildNodes() ? Math.max(0, Math.min(room, Math.floor(viewHeight / 2))) : 0;
    // In units of the view's height, so that it is right in the very layout in which the view changes.
    foot.style.marginBottom = foot.hasChildNodes() ? `clamp(0px, 100cqh - ${viewHeight - belowFoot}px, 50cqh)` : "";
  }
  function holdAt(top: number) {
    heldTop = Math.max(0, Math.floor(top));
    sheet.style.minHeight = `calc(100% + ${heldTop}px)`;
  }
  // Until its rows are measured, the list's height is an estimate, and no place is worth keeping.
  function isMeasured() {
    const last = list.lastElementChild;
    const reachesEnd = last instanceof HTMLElement && last.offsetTop + last.offsetHeight > list.offsetHeight - 2;
    return reachesEnd && !list.querySelector(":scope > [style*=hidden]");
  }
  return {
    /** Keeps the present scroll position within reach. */
    hold() {
      leaveBelowFoot(belowFoot + (view.clientHeight - viewHeight) - Math.max(0, foot.offsetHeight - footHeight));
      const atMost = list.offsetHeight + footHeight + belowFoot - view.clientHeight / 2;
      holdAt(Math.min(view.scrollTop, atMost, isMeasured() ? Infinity : heldTop));
    },
    release() {
      leaveBelowFoot(0);
      holdAt(0);
    },
  };
}
