import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { readAs } from "./read-as.ts";

const as = (id, role) => ({ person: { id, role }, space: { id: "s" }, conversationId: "c" });

test("a viewer's reads unpack nothing and go one at a time, also after a failure, and hold up nobody else", async () => {
  const started = [];
  const endless = (name) => (reader) => new Promise((_, fail) => started.push({ name, reader, fail }));
  const people = { first: as("v", "viewer"), second: as("v", "viewer"), other: as("w", "viewer") };
  const [first] = Object.entries(people).map(([name, person]) => readAs(person, endless(name)));
  await setImmediate();
  expect(started.map(({ name }) => name)).toEqual(["first", "other"]);

  started[0].fail(new Error("Failed"));
  await expect(first).rejects.toThrow("Failed");
  await setImmediate();
  expect(started[2]).toMatchObject({ name: "second", reader: { leavePacked: true } });
});

test("a viewer's 601st read in a minute is refused, and a member's is not", async () => {
  const read = async (role) => readAs(as(role, role), async (reader) => reader);
  for (let count = 0; count < 600; count++) await Promise.all([read("viewer"), read("member")]);
  await expect(read("viewer")).rejects.toThrow("600 times in a minute");
  expect(await read("member")).toEqual({ spaceId: "s", conversationId: "c" });
});
