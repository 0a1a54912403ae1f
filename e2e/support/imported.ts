/** Appends entries as an import would: by SQL, past the store. Do it before anyone watches the conversation. */
export const importEntries = (stack, conversationId, bodies) =>
  stack.sql(
    `WITH moved AS (
       UPDATE "Conversation" SET "lastSeq" = "lastSeq" + $3, "headSeq" = "lastSeq" + $3 WHERE id = $1 RETURNING "lastSeq" - $3 AS base
     )
     INSERT INTO "Entry" ("conversationId", seq, "parentSeq", type, body)
     SELECT $1, base + n, base + n - 1, body::json->>'type', body FROM moved, unnest($2::text[]) WITH ORDINALITY given(body, n)`,
    [conversationId, bodies.map((body) => JSON.stringify(body)), bodies.length],
  );

export const said = (text, more = {}) => ({
  type: "message",
  author: { id: "owner", name: "Owner" },
  to: null,
  text,
  ...more,
});

export const replied = (...parts) => ({
  type: "reply",
  agent: { id: "agent", name: "coder" },
  model: "demo",
  scripted: true,
  fingerprint: "",
  parts,
});

export const called = (tool, input, result) => [
  replied({ type: "tool-call", id: "call", tool, input }),
  { type: "result", callId: "call", tool, ...result },
];
