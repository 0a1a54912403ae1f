import type { KeyboardEvent } from "react";

/** Safari ends the composition before it reports the Enter that confirmed it, with this key code. */
const imeKeyCode = 229;

export const isComposing = (event: KeyboardEvent): boolean =>
  event.nativeEvent.isComposing || event.keyCode === imeKeyCode;
