import { oneLine } from "../../text.ts";
import { type Cue, lastNote, todoLines } from "./cue.ts";
import { type Job, jobFor } from "./jobs.ts";
import { bullets, call, code, type Scene, type Script, Stuck } from "./scene.ts";
import { make, prove, survey } from "./work.ts";

const checkStep = (job: Job) => `Run ${job.check()}`;
const titleIn = (plan: string) => /^# (.+)/m.exec(plan)?.[1] ?? "";

function* submit(job: Job, review: string[] = []): Script<void> {
  const pending = yield* survey(job.changes);
  const found = bullets(pending.map(({ path, why }) => `${code(path)}: ${why}`));
  const body = [
    "*Written by the demo's scripted model.*",
    "## What I found",
    found || "The code has this already, so only the check remains.",
    "## Approach",
    job.approach,
    "## How to verify",
    `${code(job.check())} exits 0.`,
    ...review,
  ].join("\n\n");
  const steps = [...pending.map(({ step }) => step), checkStep(job)];
  const { failed } = yield* call("", "submit_plan", { title: job.title, body, steps });
  if (failed) throw new Stuck("The plan was refused");
}

function* propose(job: Job): Script {
  yield* submit(job);
  return "The plan is ready, and no file has changed. Press **Review** to comment on it, ask for a revision or approve it.";
}

function* revise(job: Job, before: string, remarks: string[]): Script {
  const verdict =
    job.title === before
      ? "A script cannot understand these, so the work is unchanged. All that it can revise is the amount for free shipping."
      : `The plan is now to “${job.title}”. A script can act on that amount, and on nothing else in these.`;
  yield* submit(job, ["## From the review", bullets(remarks.map((remark) => oneLine(remark, 300))), verdict]);
  return `I have submitted a revision that lists your comments. ${verdict}`;
}

export const planning: Scene = ({ text, tools }) => {
  if (!tools.includes("submit_plan")) return;
  const [, review, plan] = /^Revise the plan.*?\n(.*)\nThis is the plan as it stands(.*)/s.exec(text) ?? [];
  const remarks = review?.split("\n").filter((line) => line && !/^(>|On this passage)/.test(line)) ?? [];
  const job = plan ? jobFor(titleIn(plan), remarks.join("\n")) : jobFor(text);
  return job && (plan ? revise(job, titleIn(plan), remarks.slice(0, 20)) : propose(job));
};

function* carryOut(job: Job, plan: string, cue: Cue): Script {
  function* mark(action: "start" | "done", step: string): Script<void> {
    // By number, since an earlier plan may have left an item of the same words.
    const number = todoLines(cue).findLastIndex((line) => line.endsWith(`] ${step}`)) + 1;
    if (cue.tools.includes("todo")) yield* call("", "todo", { action, items: [number ? String(number) : step] });
  }
  const pending = yield* survey(job.changes);
  for (const { step } of job.changes.filter(({ step }) => plan.includes(step))) {
    yield* mark("start", step);
    const change = pending.find((each) => each.step === step);
    if (change) yield* make(change);
    yield* mark("done", step);
  }
  yield* prove(job.check());
  yield* mark("done", checkStep(job));
  return `The plan is carried out: ${job.outcome}. The **Changes** tab has the diff.`;
}

export const approved: Scene = (cue) => {
  if (!cue.text.startsWith("Carry out the approved plan.")) return;
  const plan = lastNote(cue, /^.* approved revision \d+ of the plan\n/);
  const job = jobFor(titleIn(plan));
  return job && carryOut(job, plan, cue);
};
