/** One revision of a plan. `blocks` are its markdown, cut where a comment can go. */
export type PlanDocument = { title: string; blocks: string[]; steps: string[] };

/** What a comment can be on. A thread names its passage by its place here. */
export const passagesOf = ({ title, blocks, steps }: PlanDocument): string[] => [title, ...blocks, ...steps];

export const planMarkdown = ({ title, blocks, steps }: PlanDocument): string =>
  [`# ${title}`, ...blocks, "## Steps", steps.map((step, index) => `${index + 1}. ${step}`).join("\n")].join("\n\n");

const heading = /^#{1,6}\s/;
const listItem = /^(?:[-*+]|\d+[.)])\s/;
const fenceLine = /^\s*(?:[-*+] +|\d+[.)] +)?(`{3,}(?=[^`]*$)|~{3,})(.*)$/;

/** Cuts markdown into its headings, paragraphs, tables, code blocks and outermost list items. */
export function blocksOf(markdown: string): string[] {
  const blocks: string[][] = [];
  let fence = "";
  let previous = "";
  for (const line of markdown.split(/\r\n?|\n/)) {
    const followsBreak = !previous.trim() || heading.test(previous);
    const starts = !fence && /^\S/.test(line) && (followsBreak || heading.test(line) || listItem.test(line));
    if (starts || blocks.length === 0) blocks.push([]);
    blocks.at(-1)?.push(line);
    const [, marker = "", rest = ""] = fenceLine.exec(line) ?? [];
    if (!fence) fence = marker;
    else if (marker.startsWith(fence) && !rest.trim()) fence = "";
    previous = line;
  }
  // A fence that is never closed would swallow the steps.
  if (fence) blocks.at(-1)?.push(fence);
  return blocks.map((lines) => lines.join("\n").trimEnd()).filter(Boolean);
}
