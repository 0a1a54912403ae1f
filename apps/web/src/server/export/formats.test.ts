import fc from "fast-check";
import { marked } from "marked";
import { micromark } from "micromark";
import { parse } from "parse5";
import { expect, test } from "vitest";
import { toRows } from "../../features/transcript/rows.ts";
import { toMarkdown } from "./dump.ts";
import { safeMarkdown } from "./dump-prose.ts";
import { toHtml } from "./html.ts";
import { proseHtml } from "./html-prose.ts";
import { partsOf } from "./parts.ts";

const markup = ['<order id="7">', "</details>", "</pre>", "</title>", "<script>alert(1)</script>", "<style>", "<!--"];
const pieces = [
  ...markup,
  ...['<img src=x onerror="y">', '" onclick="y', "![a](https://x.example/a.png)", "[a](javascript:y)", "&lt;", "&#10;"],
  ...["[a]: https://x.example", "![a]", "[a](https://x.example)", "https://x.example/", "www.x.example", "`<style>`"],
  ...[
    "```",
    "````",
    "~~~",
    "```js\n",
    "`",
    "\\",
    "!",
    "*",
    "**",
    "_",
    "|",
    "\n|-|\n",
    "# ",
    "> ",
    "- ",
    "1. ",
    "- [x] ",
  ],
  ...["\n", "\n\n", "\r", "\t", " ", "    ", "---", "===", "word", "Việt 中文", "[", "](", ")"],
];
const hostile = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 12 }).map((some) => some.join(""));

/** `plain` goes into every field that is not markdown. */
function transcriptOf(plain, prose) {
  const by = { id: "person", name: plain };
  const image = { kind: "image", hash: "h", name: plain, mediaType: "image/png" };
  const call = (id, tool, input) => ({ type: "tool-call", id, tool, input });
  const parts = [
    { type: "reasoning", text: `private-thought ${prose}` },
    { type: "text", text: prose },
    call("1", plain, { [plain]: plain }),
    call("2", "edit", { path: plain }),
    call("3", "submit_plan", { title: `T${plain}`, body: prose, steps: [`S${prose}`] }),
  ];
  const verification = { command: plain, exitCode: 0, output: plain };
  const review = [{ path: plain, why: "test" }];
  const entries = [
    { type: "message", author: by, text: `said:${plain}:`, expansion: plain, attachments: [image] },
    { type: "reply", agent: { id: "agent", name: plain }, parts },
    { type: "result", callId: "1", text: `printed:${plain}:`, images: [image] },
    { type: "result", callId: "2", text: "", diff: `@@\n+${plain}` },
    { type: "result", callId: "3", text: "" },
    { type: "message", author: by, text: `${plain}\n\n${prose}`, passedOn: true },
    { type: "note", title: plain, text: plain },
    { type: "compaction", by, summary: prose, tokensBefore: 2, tokensAfter: 1 },
    { type: "receipt", result: "done", objective: plain, verification, review, commit: plain, cost: 1, runs: 1 },
    { type: "model", by, model: plain },
    { type: "end", outcome: "failed", reason: plain },
    { type: "message", author: by, text: "The end" },
  ].map((body, index) => ({ seq: index + 1, parentSeq: index, at: 0, body }));
  const passages = toRows({ entries, state: { run: null, queued: [] }, unconfirmed: [] }).map((row) => ({
    heading: row.speaker && { ...row.speaker, at: 0 },
    parts: partsOf(row),
  }));
  return { title: plain, space: plain, at: 0, passages };
}

const elementsIn = (node) =>
  (node.childNodes ?? []).flatMap((child) => (child.tagName ? [child, ...elementsIn(child)] : []));
const textIn = (node) => node.value ?? (node.childNodes ?? []).map(textIn).join("");
const squeezed = (text) => text.replace(/\s/g, "");

const harmless =
  `html head body title meta main h1 h2 h3 h4 h5 h6 p a b bdi span time pre code strong em del br hr ul ol li
  dl dt dd blockquote table thead tbody tr th td details summary input`.split(/\s+/);

function expectOnlyText(html, plain, { cards, images }) {
  const all = elementsIn(parse(html));
  const named = (name) => all.filter(({ tagName }) => tagName === name);
  expect(all.map(({ tagName }) => tagName).filter((name) => !harmless.includes(name))).toEqual(
    Array(images).fill("img"),
  );
  const isActive = ({ name, value }) =>
    /^on(?!$)|^id$/.test(name) || (["src", "href"].includes(name) && !/^(https?:|mailto:|data:image\/png)/.test(value));
  expect(all.flatMap(({ attrs }) => attrs).filter(isActive)).toEqual([]);

  const last = named("p").at(-1);
  expect(textIn(last)).toBe("The end");
  expect(["main", "body"]).toContain(last.parentNode.tagName);
  expect(named("details").map(({ parentNode }) => parentNode === last.parentNode)).toEqual(Array(cards).fill(true));
  expect(named("details").some((card) => squeezed(textIn(card)).includes(squeezed(`printed:${plain}:`)))).toBe(true);
  return squeezed(textIn(last.parentNode));
}

const seeded = { seed: 27, numRuns: 150 };

test("P27 hostile text in any field of an export stays text", async () => {
  const property = fc.asyncProperty(hostile, hostile, async (plain, prose) => {
    let html = "";
    const options = { timeZone: "UTC", loadImage: async () => Buffer.from("png") };
    for await (const piece of toHtml(transcriptOf(plain, prose), options)) html += piece;
    expect(expectOnlyText(html, plain, { cards: 8, images: 2 })).toContain(squeezed(`said:${plain}:`));
  });
  await fc.assert(property, seeded);
});

test("P27 hostile text in any field of a dump stays text, and reasoning stays out", async () => {
  const property = fc.asyncProperty(hostile, hostile, async (plain, prose) => {
    const markdown = await toMarkdown(transcriptOf(plain, prose));
    expect(markdown).not.toContain("private-thought");
    expectOnlyText(marked.parse(markdown), plain, { cards: 7, images: 0 });
    const strict = micromark(markdown, { allowDangerousHtml: true, allowDangerousProtocol: true });
    expect(expectOnlyText(strict, plain, { cards: 7, images: 0 })).toContain(squeezed(`said:${plain}:`));
  });
  await fc.assert(property, seeded);
});

test.each(markup)("P27 a reply's %s can be read in both formats", (text) => {
  for (const reply of [text, `Use ${text} here`]) {
    expect(textIn(parse(proseHtml(reply)))).toContain(reply);
    expect(textIn(parse(marked.parse(safeMarkdown(reply))))).toContain(reply);
  }
});

test("a dump leaves ordinary markdown as it was written", () => {
  const text = [
    "It is **done**: `a < b` in snake_case, see [the docs](https://x.example/a) or <https://x.example/b>.",
    "1. One\n2. Two\n\n   ```js\n   run();\n   ```",
    "- [x] Tested\n- [ ] Shipped",
    "| a | b |\n| --- | --: |\n| 1 | 2 |",
  ].join("\n\n");
  expect(safeMarkdown(text)).toBe(text);
});

test("a link whose label spans lines is dumped on one, so that no line of it starts a block", () => {
  expect(safeMarkdown("[one\ntwo](https://x.example)")).toBe("[one two](https://x.example)");
});

test("a summary that the scripted model wrote is labelled in a dump", async () => {
  const event = { type: "compaction", by: null, summary: "A list.", scripted: true, tokensBefore: 9, tokensAfter: 1 };
  const passages = [{ parts: partsOf({ type: "event", event }) }];
  expect(await toMarkdown({ title: "Demo", space: "Demo", at: 0, passages })).toContain("tokens · scripted</summary>");
});

test("code that would take a minute to highlight is exported as written", () => {
  const code = "a".repeat(190_000);
  expect(textIn(parse(proseHtml(`~~~js\n${code}\n~~~`)))).toContain(code);
});
