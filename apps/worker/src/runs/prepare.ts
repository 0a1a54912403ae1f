import type { Note } from "@wheelhouse/core/conversation/entry";
import { endRun } from "@wheelhouse/core/conversation/runs";
import { limits } from "@wheelhouse/core/limits";
import { messageOf } from "@wheelhouse/core/refusal";
import type { Space } from "@wheelhouse/core/spaces/space";
import { indexCheckout } from "../catalog/index-checkout.ts";
import { createCheckout } from "../checkout/create-checkout.ts";
import { checkoutPaths } from "../checkout/paths.ts";
import type { Lease } from "../leases/lease.ts";
import { sandboxWorks } from "../sandbox/shell.ts";
import { bash } from "../tools/bash.ts";
import { runTool } from "../tools/run-tool.ts";
import { prepareWorkerClone } from "../vibe/clone.ts";
import { openStream } from "./chunks.ts";
import { untilStopped } from "./stop-signal.ts";
import { inWorkspace } from "./workspace.ts";

const keptOutput = 4000;

/** Makes the checkout, and reads its commands. A failure is shown, and the next message tries again. */
async function clone(lease: Lease, space: Space): Promise<void> {
  const { id, state } = lease.conversation;
  let index: string;
  let note: Note | undefined;
  try {
    if (state.assignment) note = await prepareWorkerClone(lease, state.assignment);
    else await createCheckout(space, id, lease.signal);
    index = await indexCheckout(space.id, checkoutPaths(space.id, id).dir);
  } catch (error) {
    const reason = messageOf(error);
    return lease.change(async (draft) => {
      draft.state.checkout = { status: "failed", reason };
      if (draft.state.run) await endRun(draft, draft.state.run, { outcome: "failed", reason });
    });
  }
  await lease.change((draft) => {
    draft.state.index = index;
    if (note) draft.append(note);
    // A worker's clone has the results of the set-up command already.
    draft.state.checkout = { status: space.setupCommand && !state.assignment ? "setting-up" : "ready" };
  });
}

function setUpNote(title: string, command: string, detail: string, failed?: true): Note {
  return { type: "note", title, text: `$ ${command}\n${detail}`.trimEnd(), failed };
}

async function setUp(lease: Lease, space: Space, command: string): Promise<Note> {
  if (!(await sandboxWorks())) {
    const detail = "There is no sandbox. An agent can run it, once the owner approves.";
    return setUpNote("The set-up command was not run", command, detail, true);
  }
  const stream = openStream(lease.conversation, "setup");
  const input = { command, timeoutSeconds: limits.shellSecondsAtMost };
  const { text, failed } = await untilStopped(lease, undefined, (signal) =>
    inWorkspace(space, lease.conversation.id, { readOnly: false }, (workspace) =>
      runTool(
        bash,
        { type: "tool-call", id: "setup", tool: "bash", input },
        { ...workspace, signal, onOutput: (output) => stream.write("output", output) },
      ),
    ),
  ).finally(stream.end);
  return setUpNote(`The set-up command ${failed ? "failed" : "has run"}`, command, text.slice(-keptOutput), failed);
}

/** Brings a checkout that is not ready to where a run can start, or records why not. */
export async function prepareCheckout(lease: Lease, space: Space): Promise<void> {
  const wasCutOff = lease.conversation.state.checkout.status === "setting-up";
  if (!wasCutOff) await clone(lease, space);
  if (lease.conversation.state.checkout.status !== "setting-up") return;

  const command = space.setupCommand ?? "";
  const note = wasCutOff
    ? setUpNote("The set-up command was interrupted", command, "The worker stopped. It was not run again.", true)
    : await setUp(lease, space, command);
  await lease.change((draft) => {
    draft.append(note);
    draft.state.checkout = { status: "ready" };
  });
}
