import { query } from "@wheelhouse/testing/database";
import { expect, test } from "vitest";

const url = process.env.DATABASE_URL;
const database = new URL(url).pathname.slice(1);
await query(url, `ALTER DATABASE ${database} SET TimeZone = 'Asia/Tokyo'`);
await query(url, `ALTER DATABASE ${database} SET DateStyle = German`);
process.env.DATABASE_URL = `${url}&options=-c%20statement_timeout%3D1min`;
const { db, sql, transaction } = await import("./index.ts");

test("Prisma and SQL agree on a time, whatever the database's zone and style of dates", async () => {
  const at = new Date("2027-01-31T20:00:00Z");
  await db.workerProcess.create({ data: { id: "prisma", host: "", sandboxed: true, aliveTo: at } });
  await sql(`INSERT INTO "WorkerProcess" VALUES ('sql', '', true, $1)`, [at]);
  const both = [{ aliveTo: at }, { aliveTo: at }];
  expect(await sql(`SELECT "aliveTo" FROM "WorkerProcess"`)).toEqual(both);
  expect(await db.workerProcess.findMany({ select: { aliveTo: true } })).toEqual(both);
});

test("the options in DATABASE_URL hold beside ours", async () => {
  expect(await sql("SHOW statement_timeout")).toEqual([{ statement_timeout: "1min" }]);
});

test("a transaction that Postgres rolled back is never reported as stored", async () => {
  const storing = transaction(async (sql) => {
    await sql(`INSERT INTO "Setting" VALUES ('key', 'value')`);
    await sql("SELECT 1 / 0").catch(() => {});
  });
  await expect(storing).rejects.toThrow("none of it was stored");
  expect(await db.setting.count()).toBe(0);
});
