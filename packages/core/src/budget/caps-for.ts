import { db } from "@wheelhouse/db";
import { cachedUntil } from "../events/changes.ts";
import type { Space } from "../spaces/space.ts";
import { type Cap, spaceCap } from "./caps.ts";

const loadSpender = cachedUntil(["people"], (id) =>
  db.user.findUnique({ where: { id }, select: { name: true, monthlyCap: true } }),
);

/** What a person spends in the current calendar month, in UTC, over all spaces. */
export const personAccount = (userId: string): string => `person:${userId}:${new Date().toISOString().slice(0, 7)}`;

/** The caps that hold for any call that this person causes in this space. */
export async function capsFor(space: Space, userId: string): Promise<Cap[]> {
  const person = await loadSpender(userId);
  const personCap: Cap = {
    account: personAccount(userId),
    // With no cap the account is kept all the same, so that one set in mid-month counts what came before it.
    limit: Number(person?.monthlyCap ?? Number.MAX_SAFE_INTEGER),
    label: `${person?.name}'s monthly cap`,
    remedy: "An admin can raise it in Settings → Monthly caps.",
  };
  return [spaceCap(space), personCap];
}
