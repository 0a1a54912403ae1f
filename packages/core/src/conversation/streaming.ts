type Kind = "text" | "reasoning" | "output";

/** Transient text on its way to becoming an entry. */
export type Chunk = {
  type: "chunk";
  /** The model call, the tool call (its id) or `setup`. A conversation has one stream at a time. */
  stream: string;
  /** The head when the stream began. Once the head has moved on, an entry has taken the stream's place. */
  after: number;
  kind: Kind;
  /** The length of the stream's earlier text of this kind. */
  offset: number;
  text: string;
};

/** What has arrived of the current stream. `end` is the offset that the next chunk should have. */
export type Streaming = { stream: string; after: number } & Partial<Record<Kind, { text: string; end: number }>>;

const outputTail = 20_000;

export function applyChunk(current: Streaming | null, { stream, after, kind, offset, text }: Chunk): Streaming {
  const streaming = current?.stream === stream ? current : { stream, after };
  const known = streaming[kind] ?? { text: "", end: 0 };
  if (offset < known.end) return streaming;
  const joined = known.text + (offset > known.end ? " … " : "") + text;
  return {
    ...streaming,
    [kind]: { text: kind === "output" ? joined.slice(-outputTail) : joined, end: offset + text.length },
  };
}
