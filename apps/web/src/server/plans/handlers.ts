import { switchMode } from "@wheelhouse/core/conversation/mode";
import { changeConversation } from "@wheelhouse/core/conversation/store";
import { named } from "../access.ts";
import type { Handlers } from "../commands/outcome.ts";

export const planHandlers: Handlers = {
  async plan({ conversationId, person, send }, { prompt }) {
    if (prompt) return send(prompt, (draft) => switchMode(draft, "plan", named(person)));
    const text = await changeConversation(conversationId, (draft) => {
      const { state } = draft;
      switchMode(draft, state.mode === "plan" ? null : "plan", named(person));
      if (!state.mode) return "Plan mode is off.";
      return `Plan mode is on: agents can read, but change nothing${state.run ? " from their next tool call on" : ""}.`;
    });
    return { type: "done", text };
  },
};
