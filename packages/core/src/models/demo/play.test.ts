import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "@wheelhouse/testing/database";
import { expect, test } from "vitest";
import { callModel } from "../call.ts";
import { demoModelName, findModel } from "../catalogue.ts";
import { replyMessage } from "../reply-message.ts";
import { demoFiles } from "./files.ts";

const cwd = temporaryFolder("demo");
for (const [path, text] of Object.entries(demoFiles)) {
  mkdirSync(dirname(join(cwd, path)), { recursive: true });
  writeFileSync(join(cwd, path), text);
}

const read = ({ path }) => readFileSync(join(cwd, path), "utf8");
const onDisk = {
  read,
  bash: ({ command }) => spawnSync(command, { cwd, shell: true, encoding: "utf8" }).stdout,
  edit: ({ path, oldText, newText }) =>
    writeFileSync(join(cwd, path), read({ path }).replace(oldText, newText)) ?? "Edited.",
};

async function turn(text, tools = onDisk) {
  const messages = [{ role: "user", content: [{ type: "text", text: `[Ada]: ${text}` }] }];
  const request = { system: "", messages, tools: Object.keys(tools).map((name) => ({ name })) };
  for (;;) {
    const { parts } = await callModel(await findModel(demoModelName), request, {});
    const { id, tool, input, text } = parts.at(-1);
    if (!tool) return text;
    const result = { type: "tool-result", toolCallId: id, output: { type: "text", value: tools[tool](input) } };
    messages.push(replyMessage(parts, { keepReasoning: true }), { role: "tool", content: [result] });
  }
}

test("the demo fixes the sample's failing test, and claims only what it saw", async () => {
  expect(await turn("Fix the failing test.", { ...onDisk, edit: () => "Edited." })).toContain("still do not pass");
  expect(await turn("Fix the failing test.")).toContain("Fixed");
  expect(spawnSync("node", ["--test"], { cwd }).status).toBe(0);
  expect(await turn("Fix the failing test.")).toContain("pass already");
});

test("off its script, the demo says that it is scripted and what to try", async () => {
  expect(await turn("What is the weather?")).toMatch(/scripted.*\/fix-test.*\/model/s);
});
