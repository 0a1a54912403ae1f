import type { LanguageModelV3ToolResultOutput } from "@ai-sdk/provider";
import type { ModelRequest } from "../types.ts";

export type Seen = { text: string; failed: boolean };

/** One reply. With a call, the scene goes on from its result. */
export type Beat = { say: string; think?: string; call?: { tool: string; input: object } };

/** What the script may react to. */
export type Cue = {
  /** The newest thing that a person said, without their name. */
  text: string;
  tools: string[];
  /** The results of this turn's calls so far. */
  results: Seen[];
};

export type Scene = {
  when(cue: Cue): boolean;
  /** Yields a beat and receives its real result; returns the last words. It is replayed from the top at every step. */
  play(cue: Cue): Generator<Beat, string, Seen>;
};

const speaker = /^\[[^\]\n]+\]: /;

function seen(output: LanguageModelV3ToolResultOutput): Seen {
  const failed = output.type.startsWith("error");
  if (output.type === "text" || output.type === "error-text") return { text: output.value, failed };
  const pieces = output.type === "content" ? output.value : [];
  return { text: pieces.map((piece) => (piece.type === "text" ? piece.text : "")).join("\n"), failed };
}

export function cueOf({ messages, tools }: ModelRequest): Cue {
  const cue: Cue = { text: "", tools: tools.map((tool) => tool.name), results: [] };
  for (const message of messages.toReversed()) {
    if (message.role === "tool") {
      cue.results.unshift(...message.content.flatMap((part) => (part.type === "tool-result" ? seen(part.output) : [])));
    }
    if (message.role !== "user") continue;
    const said = message.content.findLast((part) => part.type === "text" && speaker.test(part.text));
    if (said?.type === "text") return { ...cue, text: said.text.replace(speaker, "") };
  }
  return cue;
}

export function nextBeat(scene: Scene, cue: Cue): Beat {
  const script = scene.play(cue);
  let step = script.next();
  for (const result of cue.results) if (!step.done) step = script.next(result);
  return step.done ? { say: step.value } : step.value;
}
