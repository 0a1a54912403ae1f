import fc from "fast-check";
import { expect, test } from "vitest";
import { tapDeltas } from "./delta-tap.ts";
import { chatPieces } from "./wires/pieces.ts";

const text = fc.string({ unit: "grapheme", minLength: 1, maxLength: 5 });
const delta = fc.oneof(
  fc.record({ content: text }),
  fc.record({ reasoning_content: text, content: fc.constant(null) }),
  fc.record({ reasoning_content: text, content: text }),
  fc.record({ content: text, tool_calls: fc.constant([{ index: 0 }]) }),
  fc.constant({}),
);
const data = fc.oneof(
  { arbitrary: delta.map((delta) => JSON.stringify({ choices: [{ delta }] })), weight: 8 },
  { arbitrary: fc.constantFrom("[DONE]", "null", '{"error":{"message":"no"}}', '{"choices":[]}'), weight: 1 },
);

/** Each character of text with its kind, and whatever else an event holds, in order. */
const meaningOf = (events) =>
  events.flatMap((event) => {
    const delta = event.startsWith('{"choices":[{') && JSON.parse(event).choices[0].delta;
    if (!delta) return [event];
    const characters = (kind, piece) => [...(piece ?? "")].map((character) => `${kind} ${character}`);
    return [
      ...characters("reasoning", delta.reasoning_content),
      ...characters("text", delta.content),
      ...(delta.tool_calls ?? []),
    ];
  });

test("however a stream is cut into packets, the SDK gets all that it said, and the page the same text", () => {
  fc.assert(
    fc.property(
      fc.array(data),
      fc.integer({ min: 1, max: 200 }),
      fc.constantFrom("\n", "\r\n"),
      (events, size, eol) => {
        const passed = [];
        const shown = [];
        const show = ({ type, text }) => shown.push(...[...text].map((character) => `${type} ${character}`));
        const tap = tapDeltas(chatPieces, show, (bytes) => passed.push(String(bytes).slice("data: ".length, -2)));
        const bytes = Buffer.from(events.map((event) => `: ping${eol}data: ${event}${eol}${eol}`).join(""));
        for (let at = 0; at < bytes.length; at += size) tap.write(bytes.subarray(at, at + size));
        tap.flush();
        expect(meaningOf(passed)).toEqual(meaningOf(events));
        expect(shown).toEqual(meaningOf(events).filter((item) => /^(text|reasoning) /.test(item)));
      },
    ),
    { seed: 7, numRuns: 300 },
  );
});
