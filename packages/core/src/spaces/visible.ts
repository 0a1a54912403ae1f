import { db, type Prisma } from "@wheelhouse/db";
import { cachedUntil } from "../events/changes.ts";

/** `isInSpace`, as a condition for a query. */
export const openTo = (userId: string): Prisma.SpaceWhereInput => ({
  OR: [{ private: false }, { members: { some: { userId } } }],
});

/** The spaces that a person is in, oldest first. */
export const spacesOf = cachedUntil(["space"], (userId) =>
  db.space.findMany({
    where: openTo(userId),
    select: { id: true, name: true, private: true, demo: true },
    orderBy: { createdAt: "asc" },
  }),
);
