import { loadCatalog } from "@wheelhouse/core/catalog/load-catalog";
import type { Note } from "@wheelhouse/core/conversation/entry";
import { draftPath } from "@wheelhouse/core/conversation/path-cache";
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
import { brief, latestBriefing } from "./briefing.ts";
import { openStream } from "./chunks.ts";
import { untilStopped } from "./stop-signal.ts";
import { inWorkspace } from "./workspace.ts";

const keptOutput = 4000;

/** Makes the checkout, and reads its commands. A failure is shown, and the next message tries again. */
async function clone(lease: Lease, space: Space): Promise<void> {
  const { id } = lease.conversation;
  let index: string;
  try {
    await createCheckout(space, id, lease.signal);
    index = await indexCheckout(space.id, checkoutPaths(space.id, id).dir);
  } catch (error) {
    const reason = messageOf(error);
    return lease.change(async (draft) => {
      draft.state.checkout = { status: "failed", reason };
      if (draft.state.run) await endRun(draft, draft.state.run, "failed", reason);
    });
  }
  const { briefing } = await loadCatalog(space, index);
  await lease.change(async (draft) => {
    draft.state.index = index;
    draft.state.checkout = { status: space.setupCommand ? "setting-up" : "ready" };
    brief(draft, briefing, latestBriefing(await draftPath(draft)));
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
    inWorkspace(space, lease.conversation.id, (workspace) =>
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
