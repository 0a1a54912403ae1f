import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import sharp from "sharp";
import { expectAccessible, test } from "./support/conversation.ts";
import { called, importEntries, replied, said } from "./support/imported.ts";
import { pressRowAction } from "./support/page.ts";
import { addPerson } from "./support/people.ts";

const permissions = ["clipboard-read", "clipboard-write"];
const clipboardOf = (page) => page.evaluate(() => navigator.clipboard.readText());

const answer = `## The cause

\`total\` **adds** where it should multiply. ![chart](https://remote.example/chart.png) <order id="7">

\`\`\`js
// Cents, so that nothing rounds.
const total = (price, count = 1) => price * count || "free";
\`\`\`

| Case | Before | After |
| --- | --: | --: |
| 3 × 4 | 7 | 12 |`;

async function uploadImage({ stack, owner, spaceId }) {
  const body = await sharp({ create: { width: 240, height: 60, channels: 3, background: "teal" } })
    .png()
    .toBuffer();
  const headers = { cookie: owner.cookie, "content-type": "image/png" };
  const url = `${stack.url}/api/spaces/${spaceId}/attachments?name=cart.png`;
  return (await fetch(url, { method: "POST", body, headers })).json();
}

test("P27 a viewer's export opens from disk with no script and no request, and /dump copies or shows", async ({
  team,
  conversation,
  open,
  browser,
}, info) => {
  const verification = { command: "node cart.test.js", exitCode: 0, output: "cart is right" };
  const plan = {
    title: "Multiply the price",
    body: "One line of `cart.js` changes.",
    steps: ["Fix it", "Run the test"],
  };
  await importEntries(team.stack, conversation.conversationId, [
    said("Why is the total wrong? Tổng tiền bị sai.", { attachments: [await uploadImage(team)] }),
    ...called("bash", { command: "node cart.test.js" }, { text: "</details><script>alert(1)</script>", failed: true }),
    replied({ type: "reasoning", text: "A private thought." }, { type: "text", text: answer }),
    {
      type: "compaction",
      by: null,
      summary: "Summed up.",
      keepFrom: 5,
      pinned: [],
      tokensBefore: 9000,
      tokensAfter: 400,
    },
    said("Fix it, please."),
    ...called("submit_plan", plan, { text: "Submitted." }),
    ...called(
      "edit",
      { path: "cart.js" },
      { text: "Edited.", diff: "@@ -1,2 +1,2 @@\n // Cart\n-price + count\n+price * count\n" },
    ),
    {
      type: "receipt",
      kind: "goal",
      objective: "Make the test pass",
      result: "done",
      verification,
      commit: "3f2a9c1d",
      cost: 42_000,
      runs: 1,
      review: [],
    },
  ]);
  const { page, say } = await open(await addPerson(team.stack, "viewer"), { permissions });
  const [download] = await Promise.all([page.waitForEvent("download"), say("/export")]);
  const file = info.outputPath(download.suggestedFilename());
  await download.saveAs(file);

  const reader = await browser.newPage({ javaScriptEnabled: false });
  const requests = [];
  reader.on("request", (request) => requests.push(request.url()));
  await reader.goto(pathToFileURL(file).href);
  for (const text of [
    "Why is the total wrong?",
    '<order id="7">',
    "Multiply the price",
    "+price * count",
    "$0.04",
    "scripted",
  ]) {
    await expect(reader.getByText(text).first()).toBeVisible();
  }
  await expect(reader.locator("script, style, link")).toHaveCount(0);
  await expect(reader.getByRole("img", { name: "cart.png" })).toHaveJSProperty("naturalWidth", 240);
  const output = reader.getByText("</details><script>alert(1)</script>");
  await expect(output).toBeHidden();
  await reader.locator("summary", { hasText: "Failed" }).click();
  await expect(output).toBeVisible();
  expect(requests).toEqual([pathToFileURL(file).href]);
  await reader.close();

  // As in Safari, the clipboard takes a write only while the key is being handled.
  await page.evaluate(() => {
    const write = navigator.clipboard.write.bind(navigator.clipboard);
    const refuse = () => Promise.reject(new DOMException("Not allowed", "NotAllowedError"));
    Object.assign(navigator.clipboard, {
      write: (items) => (window.event?.type === "keydown" ? write(items) : refuse()),
    });
  });
  await say("/dump");
  await expect(page.getByText("Copied the conversation")).toBeVisible();
  const markdown = await clipboardOf(page);
  expect(markdown).toContain("Why is the total wrong?");
  expect(markdown).not.toContain("A private thought");
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await say("/dump");
  const shown = page.getByRole("textbox", { name: "The conversation as markdown" });
  await expect(shown).toHaveValue(/Why is the total wrong/);
  await expect(shown).toBeFocused();
});

test("Ctrl-K lands on a message thousands of entries back, and its link does too", async ({ team, open }) => {
  const { conversationId } = await team.owner.api.conversation.create.mutate({ spaceId: team.spaceId });
  const texts = Array.from({ length: 3000 }, (_, n) => `Filler ${n}. ${"More words. ".repeat(n % 40)}`);
  texts[300] = "Hỗ trợ Tiếng Việt";
  texts[2000] = "Việt, then tiếng";
  await importEntries(
    team.stack,
    conversationId,
    texts.map((text) => said(text)),
  );
  const { page, transcript, button } = await open(team.member, { permissions });
  const field = page.getByRole("combobox", { name: "Search" });
  const landed = transcript.locator("[aria-current]");

  await page.keyboard.press("ControlOrMeta+k");
  await field.fill("tieng viet");
  await expect(page.getByText("2 matches")).toBeVisible();
  await expect(page.getByRole("option").first().locator("mark")).toHaveText(["Tiếng", "Việt"]);
  await expectAccessible(page);
  await field.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await expect(field).toBeVisible();
  await field.press("Enter");
  await expect(landed).toContainText(texts[300]);
  await expect(landed).toBeInViewport();
  await expect(landed.getByRole("article")).toBeFocused();

  await pressRowAction(landed, "Copy link");
  const link = await clipboardOf(page);
  await button("Search").click();
  await field.fill("tieng viet");
  await expect(page.getByText("2 matches")).toBeVisible();
  await field.press("ArrowDown");
  await field.press("Enter");
  await expect(landed).toContainText(texts[2000]);
  await expect(landed).toBeInViewport();

  await page.goto("about:blank");
  await page.goto(link);
  await expect(landed).toContainText(texts[300]);
  await expect(landed).toBeInViewport();
  await button("Jump to newest").click();
  await expect(transcript.getByText("Filler 2999.")).toBeInViewport();
});

test("a hit on another branch says so, and moves nobody until someone switches", async ({ open, conversation }) => {
  const { page, say, transcript, running, button } = await open();
  for (const [index, text] of ["Start", "Try a wombat"].entries()) {
    await say(text);
    await expect(transcript.getByText("Noted.")).toHaveCount(index + 1);
    await expect(running).toBeHidden();
  }
  await say("/undo");
  await expect(transcript.getByText("Try a wombat")).toBeHidden();

  await button("Search").click();
  await expect(page.getByRole("option").first()).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(button("Search")).toBeFocused();
  await button("Search").click();
  await page.getByRole("combobox", { name: "Search" }).fill("wombat");
  await page.getByRole("option", { name: "On another branch" }).click();
  await expect(page.getByRole("dialog", { name: "This message is on another branch" })).toContainText("Try a wombat");
  expect(await conversation.messages()).toEqual(["Start"]);
  await button("Switch to this branch").click();
  await expect(transcript.locator("[aria-current]")).toContainText("Try a wombat");
});
