export const demoBug = {
  path: "src/cart.js",
  wrong: "sum + item.cents, 0",
  right: "sum + item.cents * item.quantity, 0",
};

/** The demo space's repository, by path. One of its tests fails. */
export const demoFiles: Record<string, string> = {
  "README.md": `# Corner shop

A shopping cart, small enough to read in a minute. Run its tests with \`node --test\`. One of them fails.
`,
  "AGENTS.md": `# Working here

- Money is whole cents, never fractions of a dollar.
- Run \`node --test\` after every change.
- Fix the code, not the test.
`,
  "package.json": `{
  "name": "corner-shop",
  "private": true,
  "type": "module",
  "scripts": { "test": "node --test" }
}
`,
  [demoBug.path]: `export function subtotal(items) {
  return items.reduce((sum, item) => ${demoBug.wrong});
}

export function withDiscount(cents, percent) {
  return Math.round((cents * (100 - percent)) / 100);
}
`,
  "test/cart.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { subtotal, withDiscount } from "../src/cart.js";

test("an empty cart costs nothing", () => {
  assert.equal(subtotal([]), 0);
});

test("three apples cost three times one apple", () => {
  assert.equal(subtotal([{ name: "apple", cents: 50, quantity: 3 }]), 150);
});

test("a discount rounds to whole cents", () => {
  assert.equal(withDiscount(999, 10), 899);
});
`,
  ".agents/commands/fix-test.md": `---
description: Find the failing test and fix the code behind it
argument-hint: [what to look at]
---
Fix the failing test. Run the tests first, change the code and not the test, then run them again. $ARGUMENTS
`,
  ".agents/commands/explain.md": `---
description: Read a file and say what is in it
argument-hint: <path>
---
Explain the file $1
`,
  ".agents/commands/run-tests.md": `---
description: Run the tests and report the result
---
Run the tests and report the result. Change nothing.
`,
  ".agents/skills/review/SKILL.md": `---
name: review
description: Review the changes in the checkout before they are pushed
---
Review the changes: read \`git diff\`, and check that money stays in whole cents and that no test was weakened.
`,
};
