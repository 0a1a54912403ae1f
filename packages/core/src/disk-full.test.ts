import { writeFile } from "node:fs/promises";
import { db, sql } from "@wheelhouse/db";
import { expect, test } from "vitest";
import { isDiskFull } from "./disk-full.ts";

test("a full disk is known from Node, Postgres and Prisma, whatever their words", async () => {
  await sql(`CREATE FUNCTION short_write() RETURNS trigger LANGUAGE plpgsql
    AS $$ BEGIN RAISE disk_full USING MESSAGE = 'wrote only 4096 of 8192 bytes'; END $$`);
  await sql(`CREATE TRIGGER short_write BEFORE INSERT ON "Setting" EXECUTE FUNCTION short_write()`);

  await expect(writeFile("/dev/full", "text")).rejects.toSatisfy(isDiskFull);
  await expect(sql(`INSERT INTO "Setting" VALUES ('key', 'value')`)).rejects.toSatisfy(isDiskFull);
  await expect(db.setting.create({ data: { key: "key", value: "value" } })).rejects.toSatisfy(isDiskFull);
  await expect(sql("SELECT 1 / 0")).rejects.not.toSatisfy(isDiskFull);
  await expect(db.$queryRaw`SELECT 1 / 0`).rejects.not.toSatisfy(isDiskFull);
});
