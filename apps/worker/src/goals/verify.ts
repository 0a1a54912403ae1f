import type { Verification } from "@wheelhouse/core/goals/goal";
import { limits } from "@wheelhouse/core/limits";
import type { Space } from "@wheelhouse/core/spaces/space";
import type { Lease } from "../leases/lease.ts";
import { openStream } from "../runs/chunks.ts";
import { inWorkspace } from "../runs/workspace.ts";
import { redact, redactStream } from "../tools/redact.ts";

const keptOutput = 4000;

type Check = { command: string; stream: string; signal: AbortSignal };

/** The server's own run of a goal's verify command, in a shell that no process of the agent shares. */
export function verify(lease: Lease, space: Space, { command, stream: id, signal }: Check): Promise<Verification> {
  const stream = openStream(lease.conversation, id);
  return inWorkspace(space, lease.conversation.id, { readOnly: false }, async ({ shell, secrets }) => {
    const shown = redactStream(secrets, (text) => stream.write("output", text));
    const timeoutSeconds = limits.shellSecondsAtMost;
    const { exitCode, output, timedOut } = await shell.run(command, { timeoutSeconds, signal, onOutput: shown.write });
    shown.end();
    const tail = redact(output, secrets).slice(-keptOutput);
    if (!timedOut) return { exitCode, output: tail };
    // As timeout(1) has it, for a command that answers its end with a clean exit.
    return { exitCode: exitCode || 124, output: `${tail}\n[Timed out after ${timeoutSeconds} s.]` };
  }).finally(stream.end);
}
