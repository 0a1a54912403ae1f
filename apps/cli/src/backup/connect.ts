import pg from "pg";
import { openCluster } from "../postgres/cluster.ts";

export type Place = { dataDir: string; databaseUrl?: string };

/** Whatever the server's own settings are, values take their portable form, and a long copy is not cut off. */
const settings = `SET DateStyle = ISO; SET IntervalStyle = postgres; SET extra_float_digits = 3; SET TimeZone = UTC;
  SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0; SET idle_session_timeout = 0`;

/** Does `work` on one connection to the given database, else the data folder's own. Nothing is migrated. */
export async function withConnection<T>(
  { dataDir, databaseUrl }: Place,
  work: (client: pg.Client, url: string) => Promise<T>,
): Promise<T> {
  const { url, close } = databaseUrl ? { url: databaseUrl, close: undefined } : await openCluster(dataDir);
  try {
    const client = await connect(url);
    return await work(client, url).finally(() => client.end());
  } finally {
    await close?.();
  }
}

async function connect(url: string): Promise<pg.Client> {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  // The query in flight reports a lost connection.
  await client
    .on("error", () => {})
    .connect()
    .catch((error) => {
      throw new Error(`Could not reach the database (${error.message || error.code}). Check DATABASE_URL.`);
    });
  await client.query(settings);
  return client;
}
