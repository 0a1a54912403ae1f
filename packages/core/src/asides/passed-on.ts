/** The first paragraph is not the model's: it is the question as typed, or whom a handoff is for. */
export function splitPassedOn(text: string) {
  const end = text.indexOf("\n\n") + 1;
  return { opening: text.slice(0, end), markdown: text.slice(end) };
}
