import { demoBug } from "./files.ts";
import type { Beat, Scene, Seen } from "./scene.ts";

const bash = (say: string, command: string): Beat => ({ say, call: { tool: "bash", input: { command } } });
const read = (say: string, path: string): Beat => ({ say, call: { tool: "read", input: { path } } });
const runTests = (say: string) => bash(say, "node --test");

/** The count of failures in `node --test`'s summary; undefined if the tests did not run. */
function failuresIn({ text }: Seen): number | undefined {
  const count = /^(?:#|ℹ) fail (\d+)/m.exec(text)?.[1];
  return count === undefined ? undefined : Number(count);
}

const stuck = (what: string) => `${what}, and a script cannot work around that. The card above has the reason.`;

const fixTest: Scene = {
  when: ({ text }) => /\b(fix|repair)\b.*\b(tests?|bug|cart)\b|\btests? pass/is.test(text),
  *play({ tools }) {
    const lacking = ["bash", "read", "edit"].filter((tool) => !tools.includes(tool));
    if (lacking.length > 0) return `To fix the test I need ${lacking.join(" and ")}, which I do not have here.`;
    const before = failuresIn(yield runTests("I'll run the tests to see what fails."));
    if (before === undefined) return stuck("The tests did not run");
    if (before === 0) return "All the tests pass already. `/undo` steps back to before the fix, files included.";
    const source = yield read("A test fails. I'll read the code behind it.", demoBug.path);
    if (source.failed) return stuck(`I could not read \`${demoBug.path}\``);
    if (!source.text.includes(demoBug.wrong)) {
      return "This is not the bug that my script knows. A real model could take it from here.";
    }
    const edit = yield {
      think: "Three apples at 50 cents should cost 150. The sum takes each price once and never looks at the quantity.",
      say: "`subtotal` ignores the quantity. I'll multiply by it.",
      call: { tool: "edit", input: { path: demoBug.path, oldText: demoBug.wrong, newText: demoBug.right } },
    };
    if (edit.failed) return stuck("The edit was refused");
    if (failuresIn(yield runTests("Now the tests again.")) !== 0) return stuck("The tests still do not pass");
    return "Fixed: `subtotal` now counts each item's quantity, and all the tests pass. The **Changes** tab has the diff.";
  },
};

const reportTests: Scene = {
  when: ({ text, tools }) => tools.includes("bash") && /\brun (the )?tests\b/i.test(text),
  *play() {
    const failures = failuresIn(yield runTests("Running the tests."));
    if (failures === undefined) return stuck("The tests did not run");
    return failures === 0 ? "All the tests pass." : `Failing tests: ${failures}. Send \`/fix-test\` and I'll look.`;
  },
};

const explain: Scene = {
  when: ({ text, tools }) => tools.includes("read") && /^explain the file\b/i.test(text),
  *play({ text }) {
    const path = /file +(\S+)/i.exec(text)?.[1] ?? demoBug.path;
    const file = yield read("I'll read it.", path);
    if (file.failed) return stuck("I could not read that file");
    const names = [...file.text.matchAll(/export function (\w+)/g)].map((match) => `\`${match[1]}\``);
    const found = names.length > 0 ? `It exports ${names.join(" and ")}.` : "Its text is in the card above.";
    return `${found} That is all that a script can tell; a real model would explain it.`;
  },
};

const review: Scene = {
  when: ({ text, tools }) => tools.includes("bash") && /\breview the changes\b/i.test(text),
  *play() {
    const diff = yield bash("I'll look at what changed.", "git diff HEAD");
    if (diff.failed) return stuck("Git did not give me the diff");
    if (!diff.text.includes("diff --git")) return "There are no uncommitted changes to review. Try `/fix-test` first.";
    return diff.text.includes("diff --git a/test/")
      ? "A test was changed, so check that it is not weaker. A real model would judge the rest."
      : "No test was changed. A real model would judge the rest; the diff is in the card above.";
  },
};

/** The first that fits is played. */
export const scenes: Scene[] = [review, explain, fixTest, reportTests];

export const offScript = `I am a scripted model: I follow a few fixed scenes and cannot understand anything else. The tools that I call are real.

Things to try:

- \`/fix-test\`: I find and fix the failing test in the sample repository.
- \`/run-tests\`, \`/explain src/cart.js\` and \`/skill:review\`: its other command files and its skill.
- \`/help\`: every command.

For real answers, an admin connects a provider under **Settings → Models**. Then switch with \`/model\`.`;
