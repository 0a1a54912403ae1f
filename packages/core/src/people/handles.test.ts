import fc from "fast-check";
import { expect, test } from "vitest";
import { freeHandle, isMentionable } from "./handles.ts";

test.each([
  ["Ada Lovelace", [], "ada"],
  ["Ada Lovelace", ["Ada"], "ada-lovelace"],
  ["Ольга Петрова", [], "ольга"],
  ["田中 太郎", ["田中"], "田中太郎"],
  ["田中", ["田中", "mail"], "mail2"],
  ["🎉", [], "mail"],
  ["Agent", [], "mail"],
])("%s, beside %j, is @%s", (name, taken, handle) => {
  expect(freeHandle(name, "mail@example.com", taken)).toBe(handle);
});

test("people of any one name each get a handle of their own that a message can mention", () => {
  const property = fc.property(fc.string({ unit: "grapheme", maxLength: 80 }), fc.emailAddress(), (name, email) => {
    const taken = [];
    for (let count = 0; count < 6; count++) taken.push(freeHandle(name, email, taken));
    expect(new Set(taken).size).toBe(6);
    expect(taken.every(isMentionable)).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});
