import type { Verification } from "@wheelhouse/core/goals/goal";
import { limits } from "@wheelhouse/core/limits";
import { Refusal } from "@wheelhouse/core/refusal";
import type { Space } from "@wheelhouse/core/spaces/space";
import type { Lease } from "../leases/lease.ts";
import { openStream } from "../runs/chunks.ts";
import { inWorkspace } from "../runs/workspace.ts";
import { sandboxWorks } from "../sandbox/shell.ts";
import { redact, redactStream } from "../tools/redact.ts";

const keptOutput = 4000;

/** The server's own run of a goal's verify command, in a shell that no process of the agent shares. */
export async function verify(lease: Lease, space: Space, command: string, signal: AbortSignal): Promise<Verification> {
  if (!(await sandboxWorks()))
    throw new Refusal("A verify command needs the sandbox. Install bubblewrap on the worker's host.");
  const stream = openStream(lease.conversation, "verify");
  return inWorkspace(space, lease.conversation.id, { readOnly: false }, async ({ shell, secrets }) => {
    const shown = redactStream(secrets, (text) => stream.write("output", text));
    const timeoutSeconds = limits.shellSecondsAtMost;
    const { exitCode, output, timedOut } = await shell.run(command, { timeoutSeconds, signal, onOutput: shown.write });
    shown.end();
    const tail = redact(output, secrets).slice(-keptOutput);
    return { exitCode, output: timedOut ? `${tail}\n[Timed out after ${timeoutSeconds} s.]` : tail };
  }).finally(stream.end);
}
