import { live } from "@wheelhouse/core/conversation/live";
import type { Conversation } from "@wheelhouse/core/conversation/store";
import type { Chunk } from "@wheelhouse/core/conversation/streaming";

const frameMs = 16;

/** Streams text to the watchers: the first piece at once, later ones at most once a frame. */
export function openStream({ id: conversationId, headSeq: after }: Conversation, stream: string) {
  const offsets = { text: 0, reasoning: 0, output: 0 };
  let waiting: Chunk | undefined;
  let timer: NodeJS.Timeout | undefined;
  let sentAt = -Infinity;

  function flush() {
    clearTimeout(timer);
    timer = undefined;
    if (!waiting) return;
    void live.publish({ conversationId, event: waiting });
    waiting = undefined;
    sentAt = performance.now();
  }

  return {
    write(kind: Chunk["kind"], text: string) {
      if (waiting && waiting.kind !== kind) flush();
      waiting ??= { type: "chunk", stream, after, kind, offset: offsets[kind], text: "" };
      waiting.text += text;
      offsets[kind] += text.length;
      const wait = sentAt + frameMs - performance.now();
      if (wait <= 0) flush();
      else timer ??= setTimeout(flush, wait);
    },
    end: flush,
  };
}
