import { type Move, type MoveResult, moveHead } from "@wheelhouse/core/history/requests";
import { type InConversation, named } from "../access.ts";

export const makeMove = (
  { space, conversationId, person }: InConversation,
  key: string,
  move: Move,
): Promise<MoveResult> => moveHead.ask(space.host, { spaceId: space.id, conversationId, by: named(person), key, move });
