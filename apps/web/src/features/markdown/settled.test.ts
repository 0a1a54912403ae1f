import { expect, test } from "vitest";
import { settledBlocks } from "./settled.ts";

const shown = (text) =>
  settledBlocks(text)
    .blocks.map(({ raw }) => raw)
    .join("")
    .trimEnd();

test.each([
  ["See [the guide](https://exa", "See"],
  ["See [the guide]", "See"],
  ["It **must", "It"],
  ["- Call `total(", "- Call"],
  ["Results:\n| File | Lines |\n|--", "Results:"],
  ["A line\n-", "A line"],
])("while %j streams, what would be laid out anew waits", (text, settled) => {
  expect(shown(text)).toBe(settled);
});

test.each([
  "See [it](https://example.com), **now** and `a*b` or rows[0] * 2",
  "* one\n* two",
  "```js\nrows[a *b",
  "A stray *star\nand on",
])("%j shows whole as it streams", (text) => expect(shown(text)).toBe(text));

test("a long table shows each row as it is finished", () => {
  const table = `| File |\n|-|\n${"| a |\n".repeat(5)}`;
  expect(shown(`${table}| half a ro`)).toBe(table.trimEnd());
});

test("a short table shows once it has its last row", () => {
  const table = "| File |\n|-|\n| a |\n";
  expect(settledBlocks(table)).toEqual({ blocks: [], tableRows: 1 });
  expect(settledBlocks(`${table}\n`).blocks[0]).toMatchObject({ type: "table" });
});
