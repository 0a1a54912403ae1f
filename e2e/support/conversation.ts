import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { json } from "node:stream/consumers";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { makeRepository } from "@wheelhouse/testing/repository";
import { startStack } from "@wheelhouse/testing/stack";
import { addPerson, browserOf, ownerOf } from "./people.ts";

export const shop = {
  "cart.js": "exports.total = (price, count) => price + count;\n",
  "cart.test.js": `require("node:assert").equal(require("./cart.js").total(3, 4), 12);\nconsole.log("cart is right");\n`,
  ".claude/commands/fix-test.md":
    "---\ndescription: Make a failing test pass\nargument-hint: <file>\n---\nMake $1 pass without changing it.\n",
};

/** The parts of a conversation's page. */
export function partsOf(page) {
  const composer = page.getByRole("combobox", { name: "Message" });
  const transcript = page.getByRole("log", { name: "Transcript" });
  return {
    page,
    composer,
    transcript,
    running: page.getByText(/ is (working|waiting|stopping)…/),
    button: (name) => page.getByRole("button", { name, exact: true }),
    async say(text) {
      await composer.fill(text);
      await composer.press("Enter");
    },
  };
}

/** ARIA has no multi-line combobox, so axe advises against that role on a textarea. All else must pass. */
export async function expectAccessible(page) {
  // The page has no frames, so axe needs no second page in which to gather their results.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect(found.filter((finding) => !finding.startsWith("aria-allowed-role: <textarea"))).toEqual([]);
}

function answerOn(res) {
  const send = (delta, finish_reason = null) => {
    if (!res.headersSent) res.writeHead(200, { "content-type": "text/event-stream" });
    res.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
  };
  const finish = (delta, reason) => {
    send(delta, reason);
    res.end("data: [DONE]\n\n");
  };
  return {
    write: (content) => send({ content }),
    think: (reasoning_content) => send({ reasoning_content }),
    end: (content = "") => finish({ content }, "stop"),
    call: (name, input) =>
      finish(
        {
          tool_calls: [
            { index: 0, id: randomUUID(), type: "function", function: { name, arguments: JSON.stringify(input) } },
          ],
        },
        "tool_calls",
      ),
    refuse: (status, message, headers) => res.writeHead(status, headers).end(JSON.stringify({ error: { message } })),
  };
}

/** An OpenAI-compatible model whose answers a test writes piece by piece, while it looks at the page. */
async function startSteeredModel() {
  const requests = [];
  const takers = [];
  const server = createHttpServer(async (req, res) => {
    if (req.method !== "POST") return res.writeHead(404).end();
    requests.push(await json(req));
    (takers.shift() ?? ((answer) => answer.end("Noted.")))(answerOn(res));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    env: { WHEELHOUSE_MODEL_URL: `http://127.0.0.1:${server.address().port}/v1`, WHEELHOUSE_MODEL: "steered" },
    requests,
    /** Takes over the answer to the next request. One that nobody takes gets a short reply. */
    next: () => new Promise((resolve) => takers.push(resolve)),
    reset() {
      requests.length = 0;
      takers.length = 0;
    },
    stop: () => server.close().closeAllConnections(),
  };
}

/** A way to the stack whose connections can be cut. */
async function startWire(stack) {
  const sockets = new Set();
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(Number(new URL(stack.url).port), "127.0.0.1");
    near.pipe(far).pipe(near);
    for (const socket of [near, far])
      sockets.add(socket.on("error", () => {}).on("close", () => near.destroy() && far.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    mend() {
      isCut = false;
    },
    close: () => server.close(),
  };
}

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
