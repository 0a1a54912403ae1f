import { db } from "@wheelhouse/db";
import type { Tx } from "./team.ts";

export type AuditDetail = Record<string, string | number | boolean | null | string[]>;

/** `userId` is null for what is done on the server's command line. */
export type AuditRecord = { userId: string | null; action: string; spaceId?: string; detail?: AuditDetail };

export async function recordEvent({ detail = {}, ...event }: AuditRecord, tx: Tx = db): Promise<void> {
  await tx.auditEvent.create({ data: { ...event, detail: JSON.stringify(detail) } });
}
