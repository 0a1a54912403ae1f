import { expect, test } from "vitest";
import { findEntry, isCatalogPath, limits, parseLine, readCatalog, withoutBodies } from "../index.ts";

const command = (name, text = "Go.") => ({ path: `.claude/commands/${name}.md`, text });
const skill = (name, text = "Go.") => ({ path: `.claude/skills/${name}/SKILL.md`, text });
const read = (...files) => readCatalog({ files });
const entryOf = (frontmatter) => read(command("x", `---\n${frontmatter}\n---\nGo.`)).catalog.entries[0];

const clean = '---\ndescription: "Café run"\nargument-hint: [a]\n---\nFirst $1.\n\nSecond.\n';

test.each([
  ["P1 a byte order mark", `\ufeff${clean}`],
  ["P2 Windows line endings", clean.replaceAll("\n", "\r\n")],
  ["P2 mixed line endings", clean.replace("\n", "\r\n").replace(".\n", ".\r\n")],
  ["blank lines first", `\n \n${clean}`],
  ["trailing spaces", clean.replaceAll("---", "--- \t").replace("[a]", "[a]  ")],
  ["tabs and capital keys", clean.replace("description: ", "Description:\t").replace("argument-", "ARGUMENT_")],
  ["decomposed accents", clean.normalize("NFD")],
  ["curly quotes", clean.replace('"Café run"', "“Café run”")],
  ["a folded description", clean.replace('"Café run"', ">-\n  Café\n  run")],
])("a file with %s loads as the clean one does", (_, text) => {
  expect(read(command("x", text), skill("y", text))).toEqual(read(command("x", clean), skill("y", clean)));
  expect(read(command("x", text)).catalog.entries).toMatchObject([
    { description: "Café run", body: "First $1.\n\nSecond." },
  ]);
});

test("P3 a description keeps its punctuation", () => {
  for (const description of ['Release check: lint, then say "ready" → ship', "Fix issue #12", '"a" or "b"']) {
    expect(entryOf(`description: ${description}`).description).toBe(description);
  }
  expect(entryOf("description: 'It''s quoted' # a remark").description).toBe("It's quoted");
});

test.each(["[branch]", "[from] [to|HEAD]", "[a] | [b]"])("P4 the hint %s is kept as typed", (argumentHint) => {
  expect(entryOf(`argument-hint: ${argumentHint}\nmodel: big`)).toMatchObject({ argumentHint, model: "big" });
});

test("P5 a broken file is reported by name and line, and hides no other", () => {
  const tools = ["\n  - Read\n  - Bash(git add:*)", "Read, Bash(git add:*)", '["Read", "Bash(git add:*)"]'];
  const good = tools.map((list, n) => command(`t${n}`, `---\nallowed-tools: ${list}\n---\nGo.`));
  const broken = skill("bad", "\n---\ndescription: Oops\n\nThe body.\n\n---\nMore.");
  const { catalog, problems } = read(broken, ...good, command("a"), command("b"));
  expect(problems).toEqual([{ path: broken.path, line: 2, message: expect.stringMatching(/bad.*never closed/) }]);
  expect(catalog.entries).toHaveLength(5);
  for (const entry of catalog.entries.slice(2)) expect(entry.allowedTools).toEqual(["Read", "Bash(git add:*)"]);
  expect(parseLine("/help", catalog).type).toBe("builtin");
});

test.each([
  [command("two words"), "Rename it"],
  [command("wide", "G\0o\0"), "UTF-8"],
  [command("big", "é".repeat(limits.fileBytes / 2 + 1)), "1 MB"],
])("a file that cannot be used says what to do (%#)", (file, remedy) => {
  expect(read(file)).toMatchObject({
    catalog: { entries: [] },
    problems: [expect.objectContaining({ path: file.path, message: expect.stringContaining(remedy) })],
  });
});

test("calling a file that could not be read says why", () => {
  const { catalog } = readCatalog({
    files: [skill("open", "---\ndescription: Oops\n"), command("git/wide", "G\0o\0")],
    plugins: [{ name: "kit", files: [{ path: "commands/ship.md", text: "\0" }] }],
  });
  const answer = (line) => parseLine(line, withoutBodies(catalog)).message;
  for (const line of ["/open", "/skill open"]) expect(answer(line)).toMatch(/never closed.*open\/SKILL.md:1/);
  for (const line of ["/git:wide", "/Wide", "/kit:ship"]) expect(answer(line)).toContain("Save it as UTF-8");
  expect(answer("/ide")).not.toContain("UTF-8");
});

test("files past the limit are refused once, and calling one names the limit", () => {
  const { catalog, problems } = readCatalog({ files: Array.from({ length: 10_002 }, (_, n) => command(`c${n}`)) });
  expect(catalog.entries).toHaveLength(10_000);
  expect(problems).toMatchObject([{ message: expect.stringContaining("10,000") }]);
  for (const line of ["/c9998", "/c9999"]) expect(parseLine(line, catalog).message).toContain("10,000");
});

test("paths and names match in any letter case and either form of accent", () => {
  const { catalog } = read({ path: ".Claude/Commands/Cafe\u0301.MD", text: "# Brew\nGo." });
  expect(findEntry(catalog, parseLine("/CAFÉ", catalog))).toMatchObject({ name: "Café", description: "Brew" });
  expect([".codex/prompts/a.md", ".agent/skills/a/skill.md"].every(isCatalogPath)).toBe(true);
  const others = ["commands/x/readme.md", "commands/._a.md", "commands/a.txt", "skills/a/notes.md", "skills/SKILL.md"];
  expect(others.filter((path) => isCatalogPath(`.claude/${path}`))).toEqual([]);
});

test("each source wins over those after it, and the losers say what shadows them", () => {
  const all = {
    quickCommands: "quick_commands:\n  go: { type: exec, command: ls }",
    files: [command("go")],
    personal: { files: [{ path: "commands/go.md", text: "Mine." }] },
    plugins: [{ name: "kit", files: [{ path: "commands/go.md", text: "Kit." }] }],
    spaceSkills: [{ path: "go/SKILL.md", text: "Skill." }],
  };
  const winners = Object.keys(all).map((_, skip) => {
    const { catalog } = readCatalog(Object.fromEntries(Object.entries(all).slice(skip)));
    return findEntry(catalog, parseLine("/go", catalog)).source;
  });
  expect(winners).toEqual(["quick", "repository", "personal", "plugin", "space"]);
  const { catalog } = readCatalog(all);
  expect(catalog.entries[1]).toMatchObject({ calls: [], shadowedBy: "the quick command /go" });
  expect(parseLine("/kit:go", catalog)).toMatchObject({ type: "plugin", name: "kit:go" });
  expect(parseLine("/skill:go", catalog).type).toBe("skill");
});

test("the earlier folder wins whatever order the files come in, and no file takes a skill's name", () => {
  const { catalog } = read(
    command("a"),
    { path: ".agents/commands/A.md", text: "Wins." },
    command("skill/b"),
    skill("b"),
  );
  expect(findEntry(catalog, parseLine("/a", catalog)).body).toBe("Wins.");
  expect(parseLine("/skill:b", catalog).type).toBe("skill");
});

test("plugin skills and MCP prompts are callable, and problems from the disk pass through", () => {
  const fromDisk = { path: ".claude/skills/gone", message: "The link leads nowhere." };
  const { catalog, problems } = readCatalog({
    plugins: [{ name: "kit", files: [{ path: "skills/pdf/SKILL.md", text: "Read PDFs." }] }],
    mcpPrompts: [{ server: "git hub", name: "triage", arguments: [{ name: "id", required: true }, { name: "note" }] }],
    problems: [fromDisk],
  });
  for (const line of ["/pdf", "/kit:pdf", "/skill kit:pdf"]) expect(parseLine(line, catalog).name).toBe("kit:pdf");
  expect(findEntry(catalog, parseLine("/mcp__git-hub__triage 7", catalog))).toMatchObject({
    argumentHint: "<id> [note]",
    mcp: { server: "git hub", prompt: "triage" },
  });
  expect(problems).toEqual([fromDisk]);
});

test("the browser's catalog holds no body and no shell command", () => {
  const quickCommands = "quick_commands:\n  up: { type: exec, command: deploy --token hunter2 }";
  const { catalog } = readCatalog({ files: [command("a", "Title\nhunter2")], quickCommands });
  expect(JSON.stringify(withoutBodies(catalog))).not.toContain("hunter2");
});

test("a stray line in frontmatter is reported, and a horizontal rule is no frontmatter", () => {
  const { catalog, problems } = read(command("a", "---\nnotes\nmodel: big\n---\nGo."), command("b", "---\nGo.\n---"));
  expect(catalog.entries.map(({ body }) => body)).toEqual(["Go.", "---\nGo.\n---"]);
  expect(problems).toMatchObject([{ path: command("a").path, line: 2 }]);
});
