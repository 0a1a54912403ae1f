import { expect, test } from "vitest";
import { seal, unseal } from "./seal.ts";

test("a sealed secret is unreadable, differs each time and opens again", () => {
  const secret = "sk-ключ-123";
  expect(seal(secret)).not.toContain("123");
  expect(seal(secret)).not.toBe(seal(secret));
  expect(unseal(seal(secret))).toBe(secret);
});

test("a secret that does not open says how to get it back", () => {
  const [iv, tag] = seal("one").split(".");
  expect(() => unseal([iv, tag, seal("two").split(".")[2]].join("."))).toThrow(/WHEELHOUSE_SECRET/);
});
