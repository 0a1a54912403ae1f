import { expect, test } from "vitest";
import { awkward } from "./mcp/servers.ts";
import { addPerson } from "./support/people.ts";
import { inTurn, startRig } from "./support/rig.ts";

const { mock, stack, owner, newSpace } = await startRig({ wire: "gemini", env: { WHEELHOUSE_SANDBOX: "off" } });

test("with no sandbox, only an owner adds a stdio server", async () => {
  const talk = await newSpace();
  const input = { spaceId: talk.spaceId, name: "odd", config: awkward };
  await expect((await addPerson(stack, "admin")).api.mcp.save.mutate(input)).rejects.toThrow("only an owner");
  await owner.api.mcp.save.mutate(input);
  mock.respond(inTurn({ calls: [{ tool: "mcp__odd__refuse", input: {} }] }, { text: "Done." }));
  await talk.say("Go");
  expect(await talk.all("result")).toMatchObject([{ text: "No such issue." }]);
  expect((await talk.cli("/status")).stdout).toContain("**Sandbox:** none");
});
