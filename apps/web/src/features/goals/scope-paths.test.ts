import { expect, test } from "vitest";
import { pathsIn } from "./scope-paths.ts";

test("a goal's paths split at commas, but not inside braces of any depth", () => {
  expect(pathsIn(" src/{a,{b,c}}/*.{ts,tsx}, docs,, ")).toEqual(["src/{a,{b,c}}/*.{ts,tsx}", "docs"]);
});
