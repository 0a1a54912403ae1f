import { sql } from "@wheelhouse/db";
import { expect, test } from "vitest";
import { startPurging } from "./purge.ts";

test("sessions, links and waiting keys are deleted once they have expired, and no sooner", async () => {
  const rows = `FROM (VALUES ('expired', now() - interval '1 s'), ('live', now() + interval '1 h')) AS rows (id, at)`;
  await sql(`INSERT INTO "User" (id, name, handle, email) VALUES ('u', 'Member', 'member', 'member@example.com')`);
  await sql(`INSERT INTO "Session" (id, token, "userId", "expiresAt") SELECT id, id, 'u', at ${rows}`);
  await sql(`INSERT INTO "Invitation" (id, hash, role, "expiresAt") SELECT id, id, 'member', at ${rows}`);
  await sql(`INSERT INTO "Verification" (id, identifier, value, "expiresAt") SELECT id, id, '', at ${rows}`);
  await startPurging();
  for (const table of ["Session", "Invitation", "Verification"]) {
    expect(await sql(`SELECT id FROM "${table}"`), table).toEqual([{ id: "live" }]);
  }
});
