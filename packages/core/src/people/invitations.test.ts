import { db } from "@wheelhouse/db";
import { expect, test } from "vitest";
import { config } from "../config.ts";
import { tokenForEmail } from "./host-commands.ts";
import { ownerLink, readLink } from "./invitations.ts";

const grantOf = (link) => readLink(db, link.split("/").at(-1));

test("a start prints a link only while the owner could not get in without one", async () => {
  expect(await ownerLink()).toBeNull();
  config.host = "0.0.0.0";
  const printed = await ownerLink();
  expect(await grantOf(printed)).toEqual({ type: "join", role: "owner" });

  config.host = "127.0.0.1";
  await tokenForEmail("Owner@Example.com");
  const { type, person } = await grantOf(await ownerLink());
  expect([type, person.email]).toEqual(["password", "owner@example.com"]);

  await db.account.create({ data: { id: "1", accountId: person.id, userId: person.id, providerId: "credential" } });
  expect(await ownerLink()).toBeNull();
  await expect(grantOf(printed)).rejects.toThrow("Ask for a new one");
});
