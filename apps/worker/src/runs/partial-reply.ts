import { log } from "@wheelhouse/core/log";
import { sql } from "@wheelhouse/db";
import { changeRun, type Turn } from "./turn.ts";

type Partial = { conversationId: string; callId: string; after: number; text: string };

const saveEveryMs = 900;
const unsaved = new Set<Partial>();
let timer: NodeJS.Timeout | undefined;

/** One statement for all of this process's streams. */
async function save() {
  const partials = [...new Map([...unsaved].map((partial) => [partial.conversationId, partial])).values()];
  unsaved.clear();
  timer = undefined;
  if (partials.length === 0) return;
  await sql(
    `INSERT INTO "PartialReply" ("conversationId", "callId", after, text)
     SELECT p.* FROM unnest($1::text[], $2::text[], $3::int[], $4::text[]) p (id, call, after, text)
     JOIN "Conversation" USING (id) ORDER BY id
     ON CONFLICT ("conversationId") DO UPDATE SET "callId" = excluded."callId", after = excluded.after, text = excluded.text`,
    [
      partials.map(({ conversationId }) => conversationId),
      partials.map(({ callId }) => callId),
      partials.map(({ after }) => after),
      // As JSON, since a text column rejects \u0000.
      partials.map(({ text }) => JSON.stringify(text)),
    ],
  ).catch((err) => log.warn({ err }, "Could not save the replies under way"));
}

/** Keeps a reply's text while it streams. One that ends within a second is never written. */
export function keepPartialReply({ lease }: Turn, callId: string) {
  const partial = { conversationId: lease.conversation.id, callId, after: lease.conversation.headSeq, text: "" };
  return {
    write(text: string) {
      partial.text += text;
      unsaved.add(partial);
      if (!timer) timer = setTimeout(save, saveEveryMs);
    },
    end: () => void unsaved.delete(partial),
  };
}

/** Puts what was streamed before a crash into the transcript, marked as interrupted. */
export async function recoverPartialReply({ lease, model }: Turn): Promise<void> {
  const { id, headSeq, state } = lease.conversation;
  if (!state.run?.steps) return;
  const [partial] = await sql<{ text: string }>(
    `SELECT text FROM "PartialReply" p JOIN "ModelCall" c ON c.id = p."callId"
     WHERE p."conversationId" = $1 AND after = $2 AND NOT settled`,
    [id, headSeq],
  );
  if (!partial) return;
  await changeRun(lease, (draft, { agent }) => {
    draft.append({
      type: "reply",
      agent,
      model: model.name,
      scripted: model.scripted || undefined,
      fingerprint: "",
      parts: [{ type: "text", text: JSON.parse(partial.text) }],
      interrupted: true,
    });
    draft.append({ type: "note", title: "The server stopped during that reply", text: "Give the whole reply again." });
  });
}
