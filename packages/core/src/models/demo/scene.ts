import type { Cue, Seen } from "./cue.ts";

export type Call = { tool: string; input: object };

/** One reply. With calls, the scene goes on from their results. */
export type Beat = { say: string; think?: string; calls?: Call[] };

/** Yields a beat and receives its real results. It is replayed from the top at every step. */
export type Script<Result = string> = Generator<Beat, Result, Seen[]>;

/** Gives the script that answers a cue, whose result is its last words, or nothing if the cue is not its own. */
export type Scene = (cue: Cue) => Script | Beat | undefined;

/** Ends a scene from any depth. Its message is the last words. */
export class Stuck extends Error {
  constructor(what: string) {
    super(`${what}, and a script cannot work around that. A real model could take it from here.`);
  }
}

export function* call(say: string, tool: string, input: object, think?: string): Script<Seen> {
  const [result] = yield { say, think, calls: [{ tool, input }] };
  if (!result) throw new Stuck(`\`${tool}\` gave no result`);
  return result;
}

export const code = (text: string): string => `\`${text}\``;

export const listOf = (items: string[]): string => new Intl.ListFormat("en-GB").format(items);

export const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join("\n");

export function nextBeat(script: Script, { steps, tools }: Cue): Beat {
  try {
    let step = script.next();
    for (const results of steps) {
      if (step.done) break;
      // The mode has changed half-way, so these results belong to another script.
      if (step.value.calls?.[0]?.tool !== results[0]?.tool) return { say: "I have lost my place. Send that again." };
      step = script.next(results);
    }
    if (step.done) return { say: step.value };
    const lacking = step.value.calls?.find(({ tool }) => !tools.includes(tool));
    return lacking ? { say: `For that I need ${code(lacking.tool)}, which I do not have here.` } : step.value;
  } catch (error) {
    if (error instanceof Stuck) return { say: error.message };
    throw error;
  }
}
