import { isUsable } from "../../ui/focus.ts";

/** A region takes the focus itself if it can, else its current link or tab does, else its first control. */
function entranceOf(region: HTMLElement): HTMLElement | undefined {
  if (region.matches("[tabindex], textarea")) return region;
  const within = (selector: string) => [...region.querySelectorAll<HTMLElement>(selector)].find(isUsable);
  return within("[aria-current=page]") ?? within("a, button");
}

/** Moves the focus to the next or the previous `data-region` on screen, past all the tab stops between. */
export function stepThroughRegions(backwards: boolean): void {
  const regions = [...document.querySelectorAll<HTMLElement>("[data-region]")].filter(isUsable);
  if (backwards) regions.reverse();
  const focused = document.activeElement ?? document.body;
  const ahead = backwards ? Node.DOCUMENT_POSITION_PRECEDING : Node.DOCUMENT_POSITION_FOLLOWING;
  const next = regions.find((region) => !region.contains(focused) && focused.compareDocumentPosition(region) & ahead);
  const region = next ?? regions[0];
  if (region) entranceOf(region)?.focus();
}
