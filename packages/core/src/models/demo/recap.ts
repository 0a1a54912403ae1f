import { oneLine } from "../../text.ts";
import { type Cue, lastNote, seen, spoken, textOf, todoLines } from "./cue.ts";
import { bullets, code, listOf, type Scene } from "./scene.ts";

const linesKept = 60;
const summaryLabel = "*Scripted summary: a list made from the history. A real model would condense it.*";

const firstLine = (text: string) => oneLine(text.trimStart().split("\n", 1)[0] ?? "", 200);
const subjectOf = (input: string) => /"(?:path|command|name|title)":"((?:[^"\\]|\\.)*)"/.exec(input)?.[1];

/** Paragraphs of a history that is being folded begin with their speaker or their tool, in brackets. */
function summaryLine(paragraph: string): string[] {
  const [start, who] = spoken.exec(paragraph) ?? [];
  if (!start || !who || who.startsWith("Result of ")) return [];
  const text = paragraph.slice(start.length);
  if (!who.startsWith("Call of ")) return [`${who}: ${firstLine(text)}`];
  const subject = subjectOf(text);
  return subject ? [`${who}: ${code(oneLine(subject, 100))}`] : [];
}

export const summary: Scene = ({ tools, request: { messages } }) => {
  const asked = tools.length === 0 ? messages.map(textOf).join("\n") : "";
  const [, soFar, history] = /^<summary-so-far>\n(.*?)\n<\/summary-so-far>\n\n<history>\n(.*)/s.exec(asked) ?? [];
  if (soFar === undefined || history === undefined) return;
  const earlier = soFar.replace(summaryLabel, "").trim();
  const lines = `${earlier}\n${bullets(history.split("\n\n").flatMap(summaryLine))}`.trim().split("\n");
  // A real model's summary is kept whole.
  const kept = earlier && !soFar.startsWith(summaryLabel) ? lines : lines.slice(-linesKept);
  return { say: `${summaryLabel}\n\n${kept.join("\n")}` };
};

/** What the window shows to have happened, before the question that ends it. */
function factsOf(cue: Cue) {
  const asked: string[] = [];
  const changed = new Set<string>();
  const commands = new Map<string, boolean>();
  const subjects = new Map<string, string | undefined>();
  for (const message of cue.request.messages.slice(0, -1)) {
    const text = textOf(message);
    if (message.role === "user" && spoken.test(text)) asked.push(firstLine(text.replace(spoken, "$1: ")));
    for (const part of typeof message.content === "string" ? [] : message.content) {
      if (part.type === "tool-call") subjects.set(part.toolCallId, subjectOf(JSON.stringify(part.input) ?? ""));
      if (part.type !== "tool-result") continue;
      const { tool, text, failed } = seen(part);
      const subject = subjects.get(part.toolCallId);
      if (subject && tool === "bash") commands.set(oneLine(subject, 100), failed);
      if (subject && !failed && (tool === "edit" || tool === "write")) changed.add(subject);
      if (tool !== "vibe_wait" && tool !== "delegate") continue;
      for (const paths of text.match(/(?<=^Merged: ).+(?=\.$)/gm) ?? []) {
        for (const path of paths.split(", ")) changed.add(path);
      }
    }
  }
  return {
    asked,
    changed: [...changed].map(code),
    ran: [...commands].map(
      ([command, failed]) => `${code(command)} ${failed ? "failed" : "passed"} when I last ran it.`,
    ),
    open: todoLines(cue).flatMap((line) => /^\d+\. \[[ ~]\] (.+)/.exec(line)?.[1] ?? []),
  };
}

function sideAnswer(cue: Cue): string {
  const { asked, changed, ran, open } = factsOf(cue);
  const facts = [
    asked.length > 0 ? `The last request was from ${asked.at(-1)}` : "I see no request yet.",
    changed.length > 0 ? `Changed: ${listOf(changed)}.` : "I see no change to a file.",
    ...ran.slice(-3),
    ...open.slice(0, 3).map((item) => `Still to do: ${item}`),
  ];
  return `I am a scripted model and cannot understand the question. This is what my context shows:\n\n${bullets(facts)}`;
}

function handoff(cue: Cue): string {
  const { asked, changed, ran, open } = factsOf(cue);
  const section = (title: string, lines: string[], none: string) =>
    `## ${title}\n\n${bullets(lines.slice(-linesKept)) || none}`;
  const earlier = lastNote(cue, /^Earlier history was folded/);
  return [
    "*Scripted handoff: a list made from the history. A real model would explain it, and follow a focus.*",
    section("Task", asked, "I see no request."),
    section("What was learned", ran, "I see no command that was run."),
    section(
      "What was done",
      changed.map((path) => `Changed ${path}`),
      "I see no change to a file.",
    ),
    section("What remains", open, "Nothing is open on the todo list."),
    ...(earlier ? [`## Before that\n\n${earlier}`] : []),
  ].join("\n\n");
}

export const aside: Scene = (cue) => {
  if (!cue.text.endsWith("this is your only reply.\n</wheelhouse>")) return;
  return { say: cue.text.includes("<wheelhouse>\nWrite a handoff document") ? handoff(cue) : sideAnswer(cue) };
};
