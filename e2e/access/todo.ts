import { conversation, withMore } from "./basics.ts";

export const procedures = {
  "todo.edit": ["member", withMore(conversation, { edit: { type: "add", text: "Write the docs" } })],
};
