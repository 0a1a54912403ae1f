import { expect, test } from "vitest";
import { blocksOf } from "./document.ts";

test("a plan is cut into passages that each stand alone as markdown", () => {
  const code = "````md\n# not a heading\n\n```\n- not an item\n````";
  const table = "| a | b |\n| - | - |\n| 1 | 2 |";
  const item = "- one\n  - nested\n\n  more of one";
  expect(blocksOf(`\n## Why\r\nTwo\nlines.\n${item}\n2. two\n\n${code}\n\n${table}\n\n~~~\nunclosed`)).toEqual([
    "## Why",
    "Two\nlines.",
    item,
    "2. two",
    code,
    table,
    "~~~\nunclosed\n~~~",
  ]);
});
