import { isInPopup } from "../../ui/focus.ts";

export const focusComposer = (): void => document.querySelector<HTMLElement>("textarea[role=combobox]")?.focus();

/** For when the focus has no better place. On a phone, the keyboard would come up unasked. */
export function keepFocusNear(): void {
  if (!matchMedia("(pointer: coarse)").matches) focusComposer();
}

/** An Escape for which no dialog, menu, field or input method has had a use. */
export const isFreeEscape = ({ key, target, defaultPrevented, isComposing }: KeyboardEvent): boolean =>
  key === "Escape" && !defaultPrevented && !isComposing && !isInPopup(target);
