import { createContext, Script } from "node:vm";

const alwaysQuick = 2000;
const patienceMs = 500;

const context = createContext();
const call = new Script("work()");

/**
 * Formats a text, or gives up and returns nothing. The highlighter takes a minute on one very long word, deep nesting
 * overflows the stack, and only `vm` can interrupt code that never yields.
 */
export function inTime(text: string, work: () => string): string | undefined {
  try {
    if (text.length < alwaysQuick) return work();
    context.work = work;
    return call.runInContext(context, { timeout: patienceMs });
  } catch {
    return undefined;
  }
}
