import { defineChannel } from "../events/bus.ts";
import type { Entry, Named } from "./entry.ts";
import type { ConversationState } from "./state.ts";

/** One committed change: the entries that it added to the path, and the state after it. */
export type Commit = { type: "commit"; version: number; epoch: number; state: ConversationState; entries: Entry[] };

/**
 * Transient text on its way to becoming an entry. `stream` names the model call, the tool call (its id) or `setup`;
 * `offset` is the length of that stream's earlier text of the same kind.
 */
export type Chunk = {
  type: "chunk";
  stream: string;
  kind: "text" | "reasoning" | "output";
  offset: number;
  text: string;
};

/** Repeated while it holds; `tab` tells one person's windows apart. */
export type Presence = { type: "presence"; person: Named; tab: string; status: "here" | "typing" | "gone" };

export type LiveEvent = Commit | Chunk | Presence;

export const live = defineChannel<{ conversationId: string; event: LiveEvent }>("live");
