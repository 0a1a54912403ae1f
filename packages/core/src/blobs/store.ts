import { createHash } from "node:crypto";
import { sql } from "@wheelhouse/db";

export const hashOf = (data: Buffer | string): string => createHash("sha256").update(data).digest("hex");

/** Stores the contents that the space lacks, given by hash. It uses up the map. */
async function saveMissing(spaceId: string, missing: Map<string, Buffer | string>): Promise<void> {
  const owned = await sql<{ hash: string }>(`SELECT hash FROM "SpaceBlob" WHERE "spaceId" = $1 AND hash = ANY($2)`, [
    spaceId,
    [...missing.keys()],
  ]);
  for (const { hash } of owned) missing.delete(hash);
  if (missing.size > 0) {
    // Sorted, so that two writers of the same contents cannot deadlock.
    await sql(
      `WITH stored AS (
         INSERT INTO "Blob" (hash, data) SELECT * FROM unnest($2::text[], $3::bytea[]) ORDER BY 1 ON CONFLICT DO NOTHING
       )
       INSERT INTO "SpaceBlob" ("spaceId", hash) SELECT $1, unnest($2::text[]) ORDER BY 2 ON CONFLICT DO NOTHING`,
      [spaceId, [...missing.keys()], [...missing.values()].map((content) => Buffer.from(content))],
    );
  }
}

/** Stores each distinct content once, lets the space read it, and returns the hashes in order. */
export async function saveBlobs(spaceId: string, contents: (Buffer | string)[]): Promise<string[]> {
  const hashed = contents.map((content) => [hashOf(content), content] as const);
  await saveMissing(spaceId, new Map(hashed));
  return hashed.map(([hash]) => hash);
}

export async function saveBlob(spaceId: string, content: Buffer | string): Promise<string> {
  const hash = hashOf(content);
  await saveMissing(spaceId, new Map([[hash, content]]));
  return hash;
}

/** The contents, by hash, of those blobs that the space may read. */
export async function loadBlobs(spaceId: string, hashes: string[]): Promise<Map<string, Buffer>> {
  const rows = await sql<{ hash: string; data: Buffer }>(
    `SELECT hash, data FROM "SpaceBlob" JOIN "Blob" USING (hash) WHERE "spaceId" = $1 AND hash = ANY($2)`,
    [spaceId, hashes],
  );
  return new Map(rows.map((row) => [row.hash, row.data]));
}

export const loadBlob = async (spaceId: string, hash: string): Promise<Buffer | undefined> =>
  (await loadBlobs(spaceId, [hash])).get(hash);

/** Frees what only deleted spaces held. */
export async function dropUnownedBlobs(): Promise<void> {
  await sql(`DELETE FROM "Blob" b WHERE NOT EXISTS (SELECT FROM "SpaceBlob" s WHERE s.hash = b.hash)`);
}
