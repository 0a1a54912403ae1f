import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

export const write = (path, content = "x\n") => ({ calls: [{ tool: "write", input: { path, content } }] });
export const claim = { calls: [{ tool: "goal_done", input: {} }] };
export const said = { text: "That is it." };

export const has = (conversation, path) => existsSync(join(conversation.checkout, path));

const runNote = /^(?:Goal|Loop), run (\d+)$/m;

/** Scripts a goal: `answersFor(run)` gives that run's steps, and the last is repeated. */
export const byRun = (answersFor) => (request) => {
  const at = request.messages.findLastIndex(({ role, text }) => role === "user" && runNote.test(text));
  if (at < 0) return { text: "OK." };
  const answers = answersFor(Number(runNote.exec(request.messages[at].text)[1]), request);
  const results = request.messages.slice(at).filter(({ role }) => role === "tool");
  return answers[Math.min(results.length, answers.length - 1)];
};

/** An agent that changes a file in every run, and is never done. */
export const busy = byRun((run) => [write(`step-${run}`), said]);

/** Submits a `/goal` or `/loop` line, and gives the means to follow and steer it. */
export async function setGoal(conversation, line, more = {}) {
  const { goalId } = await conversation.submit(line, more);
  const now = async () => (await conversation.state()).goals.find(({ id }) => id === goalId);
  return {
    about: { conversationId: conversation.conversationId, goalId },
    now,
    /** Waits until it stands so. */
    async stands(standing) {
      await expect.poll(async () => (await now()).standing).toMatchObject(standing);
      return now();
    },
  };
}
