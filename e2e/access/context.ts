import { conversation, withMore } from "./basics.ts";

/** One of its own, so that no other row's run or message changes the answer. */
const fresh = ({ owner, spaceId }) => owner.conversation.create.mutate({ spaceId });

export const procedures = {
  "context.meter": ["viewer", conversation],
  "context.overview": ["viewer", conversation],
  "context.parts": ["viewer", conversation],
  "context.content": ["viewer", withMore(conversation, { key: "prompt:Wheelhouse" })],
  "context.compact": ["member", fresh],
  "context.shake": ["member", withMore(conversation, { target: "all" })],
  "context.undo": ["member", withMore(fresh, { seq: 1 }), 409],
  "context.pin": ["member", withMore(conversation, { seq: 1, pinned: false })],
};
