import { expect, test } from "vitest";
import { replyMessage } from "./reply-message.ts";

const signed = { type: "reasoning", text: "Hm.", metadata: { anthropic: { signature: "s" } } };
const text = { type: "text", text: "Hi", metadata: { openai: { itemId: "m" } } };

test("a reply with nothing that a provider takes is no message", () => {
  expect(replyMessage([signed, { type: "text", text: " \n" }], { keepReasoning: true })).toBeNull();
});

test("only signed reasoning goes back, and only when it is kept", () => {
  const parts = [{ type: "reasoning", text: "Unsigned." }, signed, text];
  expect(replyMessage(parts, { keepReasoning: true }).content.map((part) => part.text)).toEqual(["Hm.", "Hi"]);
  expect(replyMessage(parts, { keepReasoning: false }).content).toEqual([{ type: "text", text: "Hi" }]);
});
