import { expect, test } from "vitest";
import { colourer } from "./colours.ts";
import { parseDiff } from "./diff-lines.ts";

const headers = "diff --git a/a.ts b/a.ts\n--- a/a.ts\n+++ b/a.ts\n";

test("lines are numbered on both sides, also those that look like headers", () => {
  const diff = `${headers}@@ -7,2 +9,2 @@ f\n same\r\n--- old\n+++ new\n\\ No newline at end of file\n${headers}@@ -0,0 +1 @@\n+link\n`;
  expect(parseDiff(diff).map(({ kind, before, after, text }) => [kind, before, after, text])).toEqual([
    ["aside", undefined, undefined, "@@ -7,2 +9,2 @@ f"],
    ["same", 7, 9, "same"],
    ["removed", 8, undefined, "-- old"],
    ["added", undefined, 10, "++ new"],
    ["aside", undefined, undefined, "\\ No newline at end of file"],
    ["aside", undefined, undefined, "@@ -0,0 +1 @@"],
    ["added", undefined, 1, "link"],
  ]);
});

test("a comment keeps its colour over several lines, on its own side alone", () => {
  const tokensAt = colourer("src/a.ts", parseDiff(`${headers}@@ -1 +1,2 @@\n+/* one\n-return\n+two */\n`));
  expect([2, 3].map((index) => tokensAt(index))).toEqual([
    [{ text: "return", className: "hljs-keyword" }],
    [{ text: "two */", className: "hljs-comment" }],
  ]);
});
