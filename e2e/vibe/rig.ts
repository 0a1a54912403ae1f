import { join } from "node:path";
import { startRig } from "../support/rig.ts";

/** A conversation of the rig, with ways to look at its workers. */
function withCrew(stack, conversation) {
  const worker = async (name) => (await conversation.state()).workers?.findLast((each) => each.name === name);
  return {
    ...conversation,
    worker,
    ids: async (name) => ({ conversationId: conversation.conversationId, workerId: (await worker(name)).id }),
    cloneOf: async (name) => join(conversation.checkout, "..", (await worker(name))?.id ?? "none"),
    statuses: async () =>
      Object.fromEntries((await conversation.state()).workers?.map((w) => [w.name, w.status]) ?? []),
    results: async (tool) =>
      (await conversation.all("result")).flatMap((body) => (body.tool === tool ? body.text : [])),
    /** How many of the space's conversations have a run or anything due. */
    active: async () =>
      (
        await stack.sql(
          `SELECT FROM "Conversation" WHERE "spaceId" = $1 AND ("dueAt" IS NOT NULL OR state NOT LIKE '{"run":null%')`,
          [conversation.spaceId],
        )
      ).length,
  };
}

/** A rig whose `open` is `newSpace`, with ways to look at the workers. */
export async function startVibeRig(options = {}) {
  const rig = await startRig(options);
  return {
    ...rig,
    open: async (files = {}, settings = {}) => withCrew(rig.stack, await rig.newSpace(files, settings)),
  };
}
