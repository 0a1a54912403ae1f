import { expect, test } from "vitest";
import { parseLine, readCatalog, readQuickCommands } from "../index.ts";

const clean = 'quick_commands:\n  café:\n    type: exec\n    command: "df -h"\n    host: true\n';

test.each([
  ["a byte order mark and CRLF", `\ufeff${clean.replaceAll("\n", "\r\n")}`],
  ["tabs", clean.replaceAll("  ", "\t")],
  ["a tab for every four spaces", clean.replaceAll("    ", "\t")],
  ["no-break spaces", clean.replaceAll("  ", "\u00a0\u00a0")],
  ["capitals", clean.replace("quick_commands", "Quick_Commands").replace("type: exec", "Type: EXEC")],
  ["curly quotes", clean.replace('"df -h"', "“df -h”")],
  ["decomposed accents", clean.normalize("NFD")],
  ["an indented paste", clean.replace(/^/gm, "    ")],
  ["a broken key elsewhere", `---\nmodel: [oops\n${clean}`],
  ["JSON", JSON.stringify({ key: "k", quick_commands: { café: { type: "exec", command: "df -h", host: true } } })],
])("YAML with %s reads as the clean text does", (_, yaml) => {
  const expected = { entries: [{ name: "café", kind: "exec", command: "df -h", host: true }], problems: [] };
  expect(readQuickCommands(yaml)).toMatchObject(expected);
  expect(readQuickCommands(readQuickCommands(yaml).yaml)).toMatchObject(expected);
});

test.each([
  ["  bad: Summarise this", 3, "belongs in a command file or skill"],
  ["  bad: { command: ls }", 3, "type is missing"],
  ["  bad: { type: prompt }", 3, "Use type: exec or type: alias"],
  ["  bad: { type: exec }", 3, "needs a command"],
  ["  bad: { type: exec, command: echo a, b }", 3, "quotes"],
  ["  bad:\n    type: exec\n    command: echo a: b", 5, "quote"],
  ["  bad:\n    type: exec\n    command: ls\n    inner:\n      type: exec", 6, '"inner" is indented'],
  ["  bad: { type: alias, target: /nowhere }", 3, "/nowhere"],
  ["  bad: { type: alias, target: /bad }", 3, "cycle"],
  ["  Plan: { type: exec, command: ls }", 3, "built-in"],
  ["  FIRST: { type: exec, command: ls }", 3, "Line 2"],
])("%j is reported with its line and remedy, and the others work", (entry, line, remedy) => {
  const quickCommands = `quick_commands:\n  first: { type: exec, command: ls }\n${entry}\n  /last: { type: alias, target: help }`;
  const { catalog, problems } = readCatalog({ quickCommands });
  expect(problems).toMatchObject([{ line, message: expect.stringContaining(remedy) }]);
  expect(parseLine("/first", catalog).type).toBe("exec");
  expect(parseLine("/last", catalog).name).toBe("help");
});

test("of a pasted configuration only the quick commands are stored, with their comments", () => {
  const section = "# Ours\nquick_commands:\n  # Disk\n  disk: { type: exec, command: df } # root\n";
  const pasted = `api_key: secret\n# old_key: secret\n${section}\n# token: secret\ngateway:\n  token: secret\n`;
  expect(readQuickCommands(pasted)).toMatchObject({ yaml: section, problems: [] });
  expect(readQuickCommands(section).yaml).toBe(section);
});

test("entries outside quick_commands are not dropped in silence", () => {
  expect(readQuickCommands("quick_commands:\ndisk:\n  type: exec").problems).toMatchObject([{ line: 2 }]);
  expect(readQuickCommands("api_key: secret")).toMatchObject({ yaml: "", problems: [{ line: 1 }] });
});

test("block scalars, anchors and merges work as in any YAML", () => {
  const yaml =
    "quick_commands:\n  a: &a\n    type: exec\n    command: |\n      # one\n      ls\n  b: *a\n  c:\n    <<: *a\n    command: true";
  expect(readQuickCommands(yaml).entries.map(({ command }) => command)).toEqual(["# one\nls", "# one\nls", "true"]);
});

test("a person's entries cannot run a shell, and a plugin's cannot reach the host", () => {
  const { catalog, problems } = readCatalog({
    personal: { aliases: clean },
    plugins: [{ name: "kit", files: [], quickCommands: clean }],
  });
  expect(catalog.entries).toEqual([]);
  expect(problems).toHaveLength(2);
});

test("anchors cannot multiply a file past its limit", () => {
  const copies = Array.from({ length: 500 }, (_, n) => `  c${n}: *a\n`).join("");
  const read = readQuickCommands(`quick_commands:\n  a: &a { type: exec, command: ${"x".repeat(500_000)} }\n${copies}`);
  expect(read.entries).toHaveLength(3);
  expect(read.problems).toMatchObject([{ message: expect.stringContaining("1 MB") }]);
});
