export const focusComposer = (): void => document.querySelector<HTMLElement>("textarea[role=combobox]")?.focus();

/** For a button that goes once it is pressed. On a phone, the keyboard would come up unasked. */
export function keepFocusNear(): void {
  if (!matchMedia("(pointer: coarse)").matches) focusComposer();
}
