import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Note } from "@wheelhouse/core/conversation/entry";
import { endRun } from "@wheelhouse/core/conversation/runs";
import { limits } from "@wheelhouse/core/limits";
import { messageOf } from "@wheelhouse/core/refusal";
import { loadSpace, type Space } from "@wheelhouse/core/spaces/space";
import type { Assignment } from "@wheelhouse/core/vibe/worker";
import { indexCheckout } from "../catalog/index-checkout.ts";
import { createCheckout } from "../checkout/create-checkout.ts";
import { forgetLoss, type Loss, readLoss } from "../checkout/loss.ts";
import { pathsOf } from "../checkout/paths.ts";
import type { Lease } from "../leases/lease.ts";
import { sandboxWorks } from "../sandbox/shell.ts";
import { bash } from "../tools/bash.ts";
import { runTool } from "../tools/run-tool.ts";
import { prepareWorkerClone } from "../vibe/clone.ts";
import { openStream } from "./chunks.ts";
import { checkoutOf } from "./files-before.ts";
import { untilStopped } from "./stop-signal.ts";
import { inWorkspace } from "./workspace.ts";

const keptOutput = 4000;
const listedPaths = 20;

function lossNote({ dropped }: Loss): Note {
  const paths = dropped.slice(0, listedPaths).join("\n") + (dropped.length > listedPaths ? "\n…" : "");
  const text = `It was packed away while nobody used it. These were too large to keep, and git ignores them:\n${paths}`;
  return { type: "note", title: "The checkout is back, without its large ignored files", text };
}

/** Or people and agents would take the empty folders for all that there is. */
function submodulesNote({ setupCommand }: Space, dir: string): Note | undefined {
  if (!existsSync(join(dir, ".gitmodules")) || setupCommand?.includes("submodule")) return;
  const text =
    "Their folders are empty. `git submodule update --init` fetches those with a full, public https address, once an admin has allowed their host. It can be the space's set-up command.";
  return { type: "note", title: "The repository's submodules were not fetched", text };
}

/** Makes the checkout, and reads its commands. A failure is shown, and the next message tries again. */
async function clone(lease: Lease, space: Space, assignment: Assignment | undefined): Promise<void> {
  const checkout = checkoutOf(lease);
  let index: string;
  let note: Note | undefined;
  try {
    if (assignment) note = await prepareWorkerClone(lease, assignment);
    else await createCheckout(space, checkout.conversationId, lease.signal);
    index = await indexCheckout(space.id, pathsOf(checkout).dir);
  } catch (error) {
    const reason = messageOf(error);
    return lease.change(async (draft) => {
      draft.state.checkout = { status: "failed", reason };
      if (draft.state.run) await endRun(draft, draft.state.run, { outcome: "failed", reason });
    });
  }
  const loss = await readLoss(checkout);
  if (!assignment && !loss) note = submodulesNote(space, pathsOf(checkout).dir);
  // A worker's new clone has the results of the set-up command already.
  const needsSetUp = loss ? loss.home || loss.dropped.length > 0 : !assignment;
  await lease.change((draft) => {
    draft.state.index = index;
    if (note) draft.append(note);
    if (loss?.dropped.length) draft.append(lossNote(loss));
    draft.state.checkout = { status: space.setupCommand && needsSetUp ? "setting-up" : "ready" };
  });
  if (loss) await forgetLoss(checkout);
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

async function prepare(lease: Lease, space: Space, assignment?: Assignment): Promise<void> {
  const wasCutOff = lease.conversation.state.checkout.status === "setting-up";
  if (!wasCutOff) await clone(lease, space, assignment);
  if (lease.conversation.state.checkout.status !== "setting-up") return;

  const command = space.setupCommand ?? "";
  const note = wasCutOff
    ? setUpNote("The set-up command was interrupted", command, "The worker stopped. It was not run again.", true)
    : await setUp(lease, space, command);
  const index = await indexCheckout(space.id, pathsOf(checkoutOf(lease)).dir);
  await lease.change((draft) => {
    draft.append(note);
    draft.state.index = index;
    draft.state.checkout = { status: "ready" };
  });
}

/** Brings a checkout that is not ready to where a run can start, or records why not. */
export const prepareCheckout = (lease: Lease, space: Space): Promise<void> =>
  prepare(lease, space, lease.conversation.state.assignment);

/** Prepares a checkout again if it has been reclaimed since it was last prepared. The state knows nothing of that. */
export async function reopenCheckout(lease: Lease): Promise<void> {
  const { spaceId, state } = lease.conversation;
  if (state.checkout.status !== "ready" || !(await readLoss(checkoutOf(lease)))) return;
  await lease.change((draft) => {
    draft.state.checkout = { status: "cloning" };
  });
  await prepare(lease, await loadSpace(spaceId));
}
