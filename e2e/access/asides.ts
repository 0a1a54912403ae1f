import { conversation, withMore } from "./basics.ts";

async function spokenIn({ owner, spaceId }) {
  const ids = await owner.conversation.create.mutate({ spaceId });
  await owner.aside.share.mutate({ ...ids, text: "Something to hand off." });
  return ids;
}

export const procedures = {
  "aside.btw": ["member", withMore(conversation, { question: "Why?" })],
  "aside.handoff": ["member", spokenIn],
  "aside.stream": ["member", withMore(conversation, { streamId: "stream" })],
  "aside.share": ["member", withMore(conversation, { text: "An answer." })],
  "aside.handOver": ["member", withMore(conversation, { document: "# Task" })],
};
