/**
 * When a scroller's content shrinks at its end, or its view grows, the browser pulls all that is shown downwards. This
 * leaves blank room there instead, up to half the view, which later rows fill.
 */
export function endRoom(view: HTMLElement, sheet: HTMLElement, list: HTMLElement, foot: HTMLElement) {
  let heldTop = 0;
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
      const atMost = list.offsetHeight + foot.offsetHeight - view.clientHeight / 2;
      holdAt(Math.min(view.scrollTop, atMost, isMeasured() ? Infinity : heldTop));
    },
    release: () => holdAt(0),
  };
}
