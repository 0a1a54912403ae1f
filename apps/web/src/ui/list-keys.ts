/** How far each key moves in a list whose rows are one stop for Tab. */
export const listSteps: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 20,
  PageUp: -20,
  End: 1e9,
  Home: -1e9,
};
