import { live } from "@wheelhouse/core/conversation/live";
import type { Conversation } from "@wheelhouse/core/conversation/store";
import type { Chunk } from "@wheelhouse/core/conversation/streaming";

// One frame for all streams, so that a busy worker sends few, full batches. It grows with their number.
const frameMs = (streams: number) => Math.min(40, Math.max(16, streams / 5));

const waiting = new Set<() => void>();
let timer: NodeJS.Timeout | undefined;
let nextFrameAt = 0;

function sendFrame() {
  timer = undefined;
  nextFrameAt = performance.now() + frameMs(waiting.size);
  for (const flush of waiting) flush();
}

function inNextFrame(flush: () => void) {
  waiting.add(flush);
  if (timer) return;
  const wait = nextFrameAt - performance.now();
  if (wait <= 0) sendFrame();
  else timer = setTimeout(sendFrame, wait);
}

/** Streams text to the watchers: the first piece at once, later ones at most once a frame. */
export function openStream({ id: conversationId, headSeq: after }: Conversation, stream: string) {
  const offsets = { text: 0, reasoning: 0, output: 0 };
  let unsent: Chunk | undefined;

  function flush() {
    waiting.delete(flush);
    if (unsent) void live.publish({ conversationId, event: unsent });
    unsent = undefined;
  }

  return {
    write(kind: Chunk["kind"], text: string) {
      const offset = offsets[kind];
      if (unsent && unsent.kind !== kind) flush();
      unsent ??= { type: "chunk", stream, after, kind, offset, text: "" };
      unsent.text += text;
      offsets[kind] += text.length;
      if (offset === 0) flush();
      else inNextFrame(flush);
    },
    end: flush,
  };
}
