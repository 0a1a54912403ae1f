import { expect, test } from "vitest";
import { outsideScope } from "./scope.ts";

test.each([
  ["{apps,packages}/*/{src,lib}/**/*.{ts,tsx}", "packages/db/lib/a/b.tsx", "packages/db/lib/b.js"],
  ["{src/{cart,pay},docs}", "src/pay/.env", "src/payment/a"],
  ["{a,b}".repeat(40), "ab".repeat(20), "ab"],
  ["./src/", "src/deep/a.ts", "lib/src/a.ts"],
  ["src/*", "src/a.ts", "src/deep/a.ts"],
  ["packages/*/src", "packages/db/src/a.ts", "packages/db/a.ts"],
  ["*.md", "README.md", "docs/a.md"],
  ["app/(shop)/[id]", "app/(shop)/[id]/page.tsx", "app/shop/[id]/page.tsx"],
  ["c++/$a (1).h", "c++/$a (1).h", "c/$a 1.h"],
  ["!src", "!src/a", "lib/a"],
])("the scope %s covers %s, and not %s", (glob, inside, outside) => {
  expect([...outsideScope([inside, outside], [glob])]).toEqual([outside]);
});

test("no paths, or the root, are the whole repository", () => {
  for (const scope of [[], ["."], ["./"]]) expect(outsideScope([".github/ci.yml"], scope).size).toBe(0);
});

test("a glob that would take hours to match leaves the file for review", () => {
  expect(outsideScope(["a".repeat(200)], [`${"*a".repeat(30)}b`]).size).toBe(1);
});
