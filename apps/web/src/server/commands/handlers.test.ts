import { builtins } from "@wheelhouse/commands";
import { expect, test } from "vitest";
import { handlers } from "./handlers.ts";

test("every built-in that /help lists has a handler", () => {
  expect(Object.keys(handlers).sort()).toEqual(builtins.map(({ name }) => name).sort());
});
