import fc from "fast-check";
import { expect, test } from "vitest";
import { termsOf } from "./fold.ts";
import { snippetOf } from "./snippet.ts";

const marked = (text, query) => snippetOf(text, termsOf(query)).flatMap(({ text, matched }) => (matched ? text : []));

test.each([
  ["tieng viet", "Tiếng Việt", ["Tiếng", "Việt"]],
  ["Việt", "Việt".normalize("NFD"), ["Việt".normalize("NFD")]],
  ["duong", "Đường", ["Đường"]],
  ["库", "数据库迁移", ["库"]],
  ["strasse", "Straße", ["Straße"]],
  ["api", "ＡＰＩ", ["ＡＰＩ"]],
  ["οδος", "ΟΔΌΣ", ["ΟΔΌΣ"]],
  ["istanbul", "İstanbul", ["İstanbul"]],
  ["한국", "한국어", ["한국"]],
  ["don't", "don’t", ["don’t"]],
  ["कम", "काम", []],
])("%s in %s marks %j", (query, text, expected) => {
  expect(marked(text, query)).toEqual(expected);
});

test("a snippet shows the match as written, whatever comes before it", () => {
  const before = fc.tuple(fc.string({ unit: "grapheme" }), fc.nat(500)).map(([text, times]) => text.repeat(times));
  const property = fc.property(before, (text) => {
    expect(marked(`${text} Nguyễn and more`, "nguyen")).toEqual(["Nguyễn"]);
  });
  fc.assert(property, { seed: 7 });
});
