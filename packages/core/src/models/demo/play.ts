import { setTimeout as sleep } from "node:timers/promises";
import type { CallOptions } from "../call.ts";
import { newCallId } from "../reply-stream.ts";
import type { CallResult, Delta, ModelRequest, ReplyPart } from "../types.ts";
import { cueOf } from "./cue.ts";
import { beatFor } from "./scenes.ts";

/** Slow enough to be seen streaming. */
const msPerWord = 12;

/** Answers one step from the script. It reports no usage, since no tokens are spent. */
export async function playDemo(request: ModelRequest, { signal, onDelta }: CallOptions): Promise<CallResult> {
  const { think, say, calls = [] } = beatFor(cueOf(request));
  const parts: ReplyPart[] = [];
  for (const [type, text] of [
    ["reasoning", think],
    ["text", say],
  ] as const) {
    if (!text) continue;
    const part: Delta = { type, text: "" };
    for (const word of text.split(/(?<=\s)(?=\S)/)) {
      if (signal?.aborted) return { parts, finish: "aborted" };
      if (!part.text) parts.push(part);
      part.text += word;
      onDelta?.({ type, text: word });
      if (onDelta) await sleep(msPerWord);
    }
  }
  for (const call of calls) parts.push({ type: "tool-call", id: newCallId(), ...call });
  return { parts, finish: "complete" };
}
