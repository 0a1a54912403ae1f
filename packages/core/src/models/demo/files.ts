/** The demo space's repository, by path. One of its tests fails, and `jobs.ts` has the work that it leaves to do. */
export const demoFiles: Record<string, string> = {
  "README.md": `# Corner shop

A shop, small enough to read in a few minutes. Run its tests with \`node --test\`. One of them fails.

The scripts in \`checks/\` describe work that is still to do: \`node checks/prices.js\` and \`node checks/todos.js\`.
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
  "src/cart.js": `export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.cents, 0);
}

export function withDiscount(cents, percent) {
  return Math.round((cents * (100 - percent)) / 100);
}
`,
  "src/shipping.js": `export function shipping(subtotal) {
  return 499;
}
`,
  "src/price.js": `export function formatPrice(cents) {
  const dollars = cents / 100;
  return "$" + dollars;
}
`,
  "src/stock.js": `export function take(inStock, wanted) {
  // TODO: refuse to sell more than we have.
  return inStock - wanted;
}
`,
  "src/search.js": `export function search(items, query) {
  // TODO: ignore upper and lower case.
  return items.filter((item) => item.name.includes(query));
}
`,
  "src/receipt.js": `export function receiptLine(item) {
  // TODO: show the quantity.
  return item.name;
}
`,
  "checks/prices.js": `import { formatPrice } from "../src/price.js";

for (const [cents, wanted] of [[199, "$1.99"], [1250, "$12.50"], [-250, "-$2.50"]]) {
  const shown = formatPrice(cents);
  if (shown === wanted) continue;
  console.log(cents, "cents should read", wanted, "but reads", shown);
  process.exit(1);
}
console.log("Every price reads right.");
`,
  "checks/todos.js": `import assert from "node:assert/strict";
import { receiptLine } from "../src/receipt.js";
import { search } from "../src/search.js";
import { take } from "../src/stock.js";

const apples = { name: "Apple", cents: 50, quantity: 3 };
const checks = {
  stock: () => assert.throws(() => take(2, 3)),
  search: () => assert.deepEqual(search([apples], "apple"), [apples]),
  receipt: () => assert.equal(receiptLine(apples), "3 x Apple"),
};

// All of them, or the one that is named.
for (const name of process.argv[2] ? [process.argv[2]] : Object.keys(checks)) {
  try {
    checks[name]();
    console.log(name + ": done");
  } catch {
    console.log(name + ": still to do");
    process.exitCode = 1;
  }
}
`,
  "test/shipping.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { shipping } from "../src/shipping.js";

test("a small order pays for shipping", () => {
  assert.equal(shipping(50), 499);
});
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
