import type { Role } from "@wheelhouse/commands";
import { db } from "@wheelhouse/db";
import { cachedUntil } from "../events/changes.ts";

export type Person = { id: string; name: string; handle: string; email: string; role: Role };

/** Everyone on the team. */
export const loadPeople = cachedUntil(
  ["people"],
  (): Promise<Person[]> =>
    db.user.findMany({
      where: { removedAt: null },
      select: { id: true, name: true, handle: true, email: true, role: true },
      orderBy: { createdAt: "asc" },
    }),
);
