import fc from "fast-check";
import { expect, test } from "vitest";
import { redact, redactStream } from "./redact.ts";

test("a stream is redacted as the whole text would be, wherever it is split", () => {
  const word = (minLength) => fc.string({ unit: fc.constantFrom("a", "b", "."), minLength, maxLength: 9 });
  const property = fc.property(fc.array(word(6)), fc.array(word(0), { size: "medium" }), (secrets, pieces) => {
    let seen = "";
    const stream = redactStream(secrets, (text) => {
      seen += text;
    });
    for (const piece of pieces) stream.write(piece);
    stream.end();
    expect(seen).toBe(redact(pieces.join(""), secrets));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("each line of a long secret is hidden, and a flag such as CI=1 is left alone", () => {
  const secrets = ["first-line\nsecond-line", "1"];
  expect(redact("key:1:first-line\nkey:2:second-line", secrets)).toBe("key:1:[redacted]\nkey:2:[redacted]");
});
