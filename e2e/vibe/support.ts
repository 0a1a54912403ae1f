import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const call = (tool, input = {}) => ({ calls: [{ tool, input }] });
export const together = (...answers) => ({ calls: answers.flatMap(({ calls }) => calls) });
export const spawn = (name, tier = "good") => call("vibe_spawn", { name, task: `Task of ${name}`, tier });
export const wait = call("vibe_wait");
export const write = (path, content) => call("write", { path, content });
export const done = { text: "Done." };

/** The worker that makes a request; undefined for a conductor. */
export const workerOf = ({ messages }) => messages[0].text.match(/^\[@[^\]]+\]: Task of (\S+)/)?.[1];

const repliesIn = ({ messages }) => messages.filter(({ role }) => role === "assistant").length;

/** Gives each speaker its own answers in order, the last from there on. An answer may be a function of the request. */
export const cast = (scripts) => (request) => {
  const script = scripts[workerOf(request) ?? "conductor"];
  const answer = script[Math.min(repliesIn(request), script.length - 1)];
  return typeof answer === "function" ? answer(request) : answer;
};

/** An answer that is given once the gate opens. */
export const after = (gate, answer) => () => gate.hold.then(() => answer);

/** A conductor's answer that waits until no worker is working. */
export const waitForAll = ({ messages }) => (/No worker is working\.$/.test(messages.at(-1).text) ? done : wait);

export const textAt = (...path) => (existsSync(join(...path)) ? readFileSync(join(...path), "utf8") : null);
