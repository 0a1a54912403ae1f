import { db } from "@wheelhouse/db";
import { cachedUntil } from "../events/changes.ts";

/** A person's own command files and aliases. */
export const loadPersonal = cachedUntil(["people"], async (id) => {
  const { aliases, commandFiles } = await db.user.findUniqueOrThrow({
    where: { id },
    select: { aliases: true, commandFiles: { select: { path: true, text: true }, orderBy: { path: "asc" } } },
  });
  return { aliases, files: commandFiles };
});
