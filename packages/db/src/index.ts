import { PrismaPg } from "@prisma/adapter-pg";
import { PrismaClient } from "./generated/client.ts";
import { pool } from "./pool.ts";

export type * from "./generated/client.ts";
export { pool, type Sql, sql, transaction } from "./pool.ts";

export const db = new PrismaClient({ adapter: new PrismaPg(pool) });
