import { expect, test } from "vitest";
import { expandLine, expandTemplate, parseLine, readCatalog, skillIndex, splitArguments } from "../index.ts";

function promptFor(text, line, path = ".claude/commands/run.md") {
  const { catalog } = readCatalog({ files: [{ path, text }] });
  return expandLine(parseLine(line, catalog), catalog);
}

test("P7 prices and awk fields stay as written, and the unused word is appended", () => {
  const rest = "Seats cost $2.50, the cap is $1,200. Run awk '{print $2}' on it.";
  expect(promptFor(`Audit $1. ${rest}`, "/run billing march")).toBe(`Audit billing. ${rest}\n\nmarch`);
});

test("P8 dollar signs in arguments arrive character for character", () => {
  expect(promptFor("Check: $ARGUMENTS", "/run x$&y $$ $1 $@ $ARGUMENTS")).toBe("Check: x$&y $$ $1 $@ $ARGUMENTS");
  expect(promptFor("Pay $10", "/run red")).toBe("Pay $10\n\nred");
});

test("P9 line breaks, indents and apostrophes survive", () => {
  const typed = "login\n\nIt doesn't load\n    at start (app.js:1)";
  expect(promptFor("[$1] $ARGUMENTS", `/run ${typed}`)).toBe(`[login] ${typed}`);
});

test("P11 arguments never vanish, and reach an exec entry as words", () => {
  expect(promptFor("Go.", "/run two words; echo extra")).toBe("Go.\n\ntwo words; echo extra");
  const { catalog } = readCatalog({ quickCommands: "quick_commands:\n  say: { type: exec, command: echo }" });
  const { argText } = parseLine("/say two words; echo extra", catalog);
  expect(splitArguments(argText)).toEqual(["two", "words;", "echo", "extra"]);
});

test.each([
  ["$2", 'a b c  "d e"', 'b\n\na c  "d e"'],
  ["$1$2 $3", "a b c", "ab c"],
  ["$3 or $5", "a", "$3 or $5\n\na"],
  ["$1 at $2/month", "a", "a at $2/month"],
  ["$@[2:] $1", "“a b” c d", "c d a b"],
  ["$1|$2", '"a b', '"a|b'],
  ["ls $1 | awk '{print $2}'", "a", "ls $1 | awk '{print $2}'\n\na"],
  ["\\$ARGUMENTS \\$@ $ARGUMENTS_FILE", "", "$ARGUMENTS $@ $ARGUMENTS_FILE"],
  ["````md\n```sh\n```\n$1\n````\n$2", "a b", "````md\n```sh\n```\n$1\n````\nb\n\na"],
])("%j with %j expands to %j", (body, argText, expected) => {
  expect(expandTemplate(body, argText)).toBe(expected);
});

test("a body that repeats a long argument endlessly stays bounded", () => {
  expect(expandTemplate("$ARGUMENTS ".repeat(5000), "x".repeat(500_000)).length).toBeLessThan(10_000_000);
});

test("a skill expands only $ARGUMENTS, names its folder and ends with the person's words", () => {
  const prompt = promptFor("Use $1 on $ARGUMENTS.", "/skill:pdf a.pdf now", ".agents/skills/pdf/SKILL.md");
  expect(prompt).toContain("Its folder is .agents/skills/pdf;");
  expect(prompt).toMatch(/Use \$1 on a\.pdf now\.\n\n.*own words:\na\.pdf now$/);
});

test("a thousand skills cannot flood the system prompt, and it says how many are left out", () => {
  const spaceSkills = Array.from({ length: 1000 }, (_, n) => ({ path: `s${n}/SKILL.md`, text: "Helps. ".repeat(40) }));
  const index = skillIndex(readCatalog({ spaceSkills }).catalog, 4000);
  expect(index.length).toBeLessThanOrEqual(4000);
  expect(index).toContain(`${1000 - index.match(/^- /gm).length} more skills left out`);
  expect(skillIndex(readCatalog({}).catalog, 4000)).toBe("");
});
