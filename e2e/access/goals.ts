import { conversation, none, space, withMore } from "./basics.ts";

// A line that is no goal and a goal that does not exist are refused after the check of access, and cost nothing.
const line = withMore(conversation, { text: "/goal" });
const goal = withMore(conversation, { goalId: "gone" });

export const procedures = {
  "goal.preview": ["member", line, 400],
  "goal.draft": ["member", line, 400],
  "goal.review": ["member", line, 400],
  "goal.start": ["member", line, 400],
  "goal.pause": ["member", goal, 409],
  "goal.resume": ["member", goal, 409],
  "goal.drop": ["member", goal, 409],
  "goal.raise": ["member", goal, 409],
  "goal.approveVerify": ["owner", goal, 409],
  "goal.settings": ["admin", space],
  "goal.saveSettings": ["admin", withMore(space, { capUsd: 10 })],
  "goal.testWebhook": ["admin", space, 412],
  "goal.personCaps": ["admin", none],
  "goal.setPersonCap": ["admin", ({ people }) => ({ userId: people.viewer.id, capUsd: null })],
};
