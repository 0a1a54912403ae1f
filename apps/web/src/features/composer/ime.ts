import type { KeyboardEvent } from "react";

/** Safari ends the composition before it reports the Enter that confirmed it, with this key code. */
const imeKeyCode = 229;

export const isComposing = (event: KeyboardEvent): boolean =>
  event.nativeEvent.isComposing || event.keyCode === imeKeyCode;

/** For a form's text box in which Enter sends, as it does in the composer. */
export function sendOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
