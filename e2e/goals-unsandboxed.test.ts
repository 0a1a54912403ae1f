import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { byRun, setGoal, write } from "./support/goals.ts";
import { addPerson } from "./support/people.ts";
import { bash, conversationIn, startRig } from "./support/rig.ts";

const { mock, stack, owner, newSpace } = await startRig({ env: { WHEELHOUSE_SANDBOX: "off" } });

test("with no sandbox each run of the verify command waits for the owner, and the goal's author hears of it", async () => {
  const member = await addPerson(stack, "member");
  const conversation = conversationIn(stack, member, await newSpace());
  const { conversationId } = conversation;
  mock.respond(byRun(() => [bash("ls"), write("out"), { text: "Written." }]));
  const goal = await setGoal(conversation, `/goal write it --verify "touch ran; test -e out"`);
  const asked = () => expect.poll(async () => (await goal.now()).approval).toBe("asked");

  await asked();
  await conversation.idle();
  expect(existsSync(join(conversation.checkout, "ran"))).toBe(false);
  await owner.api.goal.approveVerify.mutate(goal.about);

  await expect.poll(async () => (await member.api.inbox.list.query())[0].text).toContain("approve a shell command");
  const { callId } = (await conversation.state()).run.wait;
  await owner.api.conversation.approve.mutate({ conversationId, callId, approved: true });

  await asked();
  await owner.api.goal.approveVerify.mutate(goal.about);
  await goal.stands({ result: "done" });
});
