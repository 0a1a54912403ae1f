import { expect, test } from "vitest";
import { compare } from "./compare.ts";

test("a comparison shows a small edit word by word, and a new or dropped passage whole", () => {
  const before = { title: "Cart", blocks: ["Nobody needs this.", "Multiply the price by the count."], steps: ["Ship"] };
  const after = { title: "Cart", blocks: ["Multiply the price by the quantity."], steps: ["Test", "Ship"] };
  const marked = ({ value, added, removed }) => (added ? `{+${value}}` : removed ? `{-${value}}` : value);
  expect(compare(before, after).map((pieces) => pieces.map(marked).join(""))).toEqual([
    "# Cart",
    "{-Nobody needs this.}",
    "Multiply the price by the {-count}{+quantity}.",
    "## Steps",
    "{+- Test}",
    "- Ship",
  ]);
});
