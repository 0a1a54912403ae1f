import fc from "fast-check";
import { expect, test } from "vitest";
import sources from "../fixtures/sources.json";
import * as commands from "./index.ts";

const options = { seed: 7, numRuns: 1000 };
const { catalog } = commands.readCatalog(sources);

/** Random text that is mostly made of the given pieces, so that it gets past the first check. */
const textOf = (pieces) =>
  fc
    .array(
      fc.oneof(
        { weight: 8, arbitrary: fc.constantFrom(...pieces, ..." \n\r\t\"'`\\") },
        fc.string({ unit: "binary", maxLength: 3 }),
      ),
      { maxLength: 25, size: "max" },
    )
    .map((parts) => parts.join(""));

test("any line parses, previews and completes", () => {
  const names = [...commands.builtins.map(({ name }) => `/${name} `), "/", "／", "", "/skill ", "/wx ", "/ping"];
  const rest = textOf(["--max", "--verify", "=", "1", "1.5", "h", "@qa", "<a>", "</a>", "```", "done", "orchestrate"]);
  fc.assert(
    fc.property(fc.constantFrom(...names), rest, fc.nat(40), (name, args, caret) => {
      const text = name + args;
      const line = commands.parseLine(text, catalog);
      expect(commands.describeLine(text, catalog).type === "error").toBe(line.type === "error");
      expect(commands.roles).toContain(commands.leastRole(line));
      for (const word of [...commands.findKeywords(text), ...commands.findMentions(text)]) {
        expect(text.normalize("NFC") + text).toContain(word);
      }
      for (const { start, end } of commands.completeLine(text, caret, catalog, { role: "member" })) {
        expect(text.slice(start, end)).toMatch(/^\S*$/);
      }
    }),
    options,
  );
});

test("no template loses a word that was typed", () => {
  const body = textOf([
    "$1",
    "$2",
    "$3",
    "$@",
    "$@[2:1]",
    "$@[0]",
    "$ARGUMENTS",
    "$ARGUMENTS[1]",
    "```\n",
    "awk ",
    "0",
  ]);
  fc.assert(
    fc.property(body, textOf(["alpha", "beta", "gamma", "$1", "“", "”"]), (template, argText) => {
      const prompt = commands.expandTemplate(template, argText);
      for (const word of argText.match(/alpha|beta|gamma/g) ?? []) expect(prompt).toContain(word);
    }),
    options,
  );
});

test("any file either loads or is reported", () => {
  fc.assert(
    fc.property(textOf(["---\n", "description: ", "allowed-tools:", "- ", "|", "[", "#", "\ufeff"]), (text) => {
      const read = commands.readCatalog({ files: [{ path: ".agents/commands/x.md", text: `---\n${text}` }] });
      expect(read.catalog.entries.length + read.problems.length).toBeGreaterThan(0);
    }),
    options,
  );
});

test("any YAML gives a catalog that survives JSON", () => {
  const yaml = textOf([
    "\n  a:",
    "\n    type: alias",
    "\n    target: ",
    "/a",
    "{",
    "}",
    "[",
    ": ",
    ",",
    "&x ",
    "*x",
    "<<: ",
    "? ",
    "!",
    "- ",
  ]);
  fc.assert(
    fc.property(fc.constantFrom("", "quick_commands:", "{ quick_commands: "), yaml, (head, rest) => {
      const read = commands.readCatalog({ quickCommands: head + rest });
      expect(JSON.parse(JSON.stringify(read))).toEqual(read);
      expect(commands.checkUp(read.catalog, read.problems)).toContain(`${read.problems.length} problem`);
    }),
    options,
  );
});
