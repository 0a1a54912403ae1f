import { expect, test } from "vitest";
import { addPerson } from "./support/people.ts";
import { conversationIn, gate, startRig } from "./support/rig.ts";

const { mock, stack, newSpace } = await startRig();
const todo = (action, ...items) => ({ tool: "todo", input: { action, items } });

test("every /todo subcommand works from the CLI, and none reaches the transcript or a model", async () => {
  const conversation = await newSpace();
  const { cli, submit, entries } = conversation;
  expect((await submit("/todo append Write the docs", { key: "once" })).text).toBe("Added item 1: Write the docs");
  await submit("/todo append Write the docs", { key: "once" });
  expect((await cli("/todo import\n* [X] write the docs\n* [ ] Fix the cart\nShip")).stdout).toBe(
    "Imported: 2 added, 1 updated.",
  );
  expect((await submit("/todo start cart")).text).toBe("Started: Fix the cart");
  expect(await cli("/todo done the")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("matches items 1, 2"),
  });
  await submit("/todo done 3");
  await submit("/todo rm docs");
  expect((await cli("/todo export")).stdout).toBe("- [~] Fix the cart\n- [x] Ship");
  await expect(submit("/todo import")).rejects.toThrow("Put the checklist after");

  const viewer = conversationIn(stack, await addPerson(stack, "viewer"), conversation);
  expect((await viewer.submit("/todo")).markdown).toBe("1. [~] Fix the cart\n2. [x] Ship");
  expect((await viewer.submit("/todo copy")).markdown).toBe("- [~] Fix the cart\n- [x] Ship\n");
  await expect(viewer.submit("/todo drop 1")).rejects.toThrow("member role");

  const member = conversationIn(stack, await addPerson(stack, "member"), conversation);
  await Promise.all(
    Array.from({ length: 20 }, (_, n) => (n % 2 ? member : conversation).submit(`/todo append Item ${n}`)),
  );
  expect((await conversation.state()).todo).toHaveLength(22);
  expect(await entries()).toEqual([]);
  expect(mock.requests).toEqual([]);
});

test("an agent's numbers mean the list that it read, whatever people changed while it thought", async () => {
  const { submit, idle, state, all } = await newSpace();
  await submit("/todo append one\ntwo\nthree");
  const { hold, open } = gate();
  const calls = [todo("done", 2), todo("drop", "1"), todo("append", "four"), todo("start", "FOUR", "3")];
  mock.respond(() => (mock.requests.length === 1 ? { text: "On it.", hold, calls } : { text: "Done." }));
  await submit("Work through the list");
  await expect.poll(() => mock.requests).toHaveLength(1);
  await submit("/todo drop one");
  open();
  await idle();

  expect((await state()).todo.map(({ text, status }) => `${text} ${status}`)).toEqual([
    "two done",
    "three started",
    "four started",
  ]);
  expect((await all("result"))[1]).toMatchObject({ failed: true, text: expect.stringContaining("dropped") });
  expect(mock.requests[0].lastUserText).toContain("1. [ ] one\n2. [ ] two\n3. [ ] three");
  expect(mock.requests[1].lastUserText).toContain("1. [x] two\n2. [~] three\n3. [~] four");
});
