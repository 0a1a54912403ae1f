import { test as base, expect } from "@playwright/test";
import { makeRepository } from "@wheelhouse/testing/repository";
import { startStack } from "@wheelhouse/testing/stack";
import { partsOf } from "./page.ts";
import { addPerson, browserOf, ownerOf } from "./people.ts";
import { startSteeredModel } from "./steered-model.ts";
import { startWire } from "./wire.ts";

export { expectAccessible, partsOf } from "./page.ts";

export const shop = {
  "cart.js": "exports.total = (price, count) => price + count;\n",
  "cart.test.js": `require("node:assert").equal(require("./cart.js").total(3, 4), 12);\nconsole.log("cart is right");\n`,
  ".claude/commands/fix-test.md":
    "---\ndescription: Make a failing test pass\nargument-hint: <file>\n---\nMake $1 pass without changing it.\n",
};

export const test = base.extend({
  team: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const model = await startSteeredModel();
      const stack = await startStack({ env: model.env });
      const owner = await ownerOf(stack);
      const member = await addPerson(stack, "member", { name: "Member" });
      const { spaceId } = await owner.api.space.create.mutate({ name: "Shop", repoUrl: await makeRepository(shop) });
      await use({ model, stack, owner, member, spaceId });
      await stack.stop();
      await model.stop();
    },
    { scope: "worker" },
  ],

  async model({ team }, use) {
    team.model.reset();
    await use(team.model);
    expect(team.model.rejections).toEqual([]);
  },

  /** A new conversation in the team's space. */
  async conversation({ team: { owner, spaceId }, model: _ }, use) {
    const { conversationId } = await owner.api.conversation.create.mutate({ spaceId });
    const entries = () => owner.api.conversation.entries.query({ conversationId, limit: 1000 });
    await use({
      conversationId,
      spaceId,
      /** What people have said, as it is stored. */
      messages: async () => (await entries()).flatMap(({ body }) => (body.type === "message" ? body.text : [])),
    });
    await owner.api.conversation.stop.mutate({ conversationId }).catch(() => {});
  },

  async wire({ team }, use) {
    const wire = await startWire(team.stack);
    await use(wire);
    wire.cut();
    wire.close();
  },

  /** Opens the conversation, or the one `at`, as a person, in a browser of their own. */
  async open({ browser, team, conversation }, use) {
    const contexts = [];
    const faults = [];
    await use(async (person = team.member, { at = conversation, stack = team.stack, ...options } = {}) => {
      const context = await browserOf(browser, stack, person, options);
      contexts.push(context);
      const page = await context.newPage();
      page.on("pageerror", (error) => faults.push(error.message));
      await page.goto(`/s/${at.spaceId}/c/${at.conversationId}`);
      const parts = partsOf(page);
      await expect(parts.composer).toBeVisible();
      return parts;
    });
    await Promise.all(contexts.map((context) => context.close()));
    expect(faults).toEqual([]);
  },
});
