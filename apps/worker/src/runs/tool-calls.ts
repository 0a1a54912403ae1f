import type { Entry, ToolOutput, ToolResult } from "@wheelhouse/core/conversation/entry";
import { loadPath } from "@wheelhouse/core/conversation/path-cache";
import type { ToolCall } from "@wheelhouse/core/models/types";
import { notify } from "@wheelhouse/core/people/notify";
import { loadPeople } from "@wheelhouse/core/people/person";
import { isInSpace } from "@wheelhouse/core/spaces/space";
import { bashTool } from "@wheelhouse/core/tools/definitions";
import { toolsFor } from "@wheelhouse/core/tools/toolset";
import { sandboxWorks } from "../sandbox/shell.ts";
import { runTool, type Tool, workspaceTools } from "../tools/run-tool.ts";
import { openStream } from "./chunks.ts";
import { changeRun, type Turn } from "./turn.ts";

/** The results that are not stored yet, or nothing where the run has parked. */
type Unstored = ToolResult[] | undefined;

const failure = (text: string): ToolOutput => ({ text, failed: true });
const resultOf = ({ id, tool }: ToolCall, output: ToolOutput): ToolResult => ({
  type: "result",
  callId: id,
  tool,
  ...output,
});

function toolFor({ agent }: Turn, call: ToolCall): Tool | undefined {
  const definition = toolsFor(agent).find(({ name }) => name === call.tool);
  return workspaceTools.find((tool) => tool.definition === definition);
}

async function execute(turn: Turn, call: ToolCall): Promise<ToolOutput> {
  if (turn.signal.aborted) return failure("Not run: the turn was stopped.");
  const tool = toolFor(turn, call);
  if (!tool) {
    const names = toolsFor(turn.agent).map(({ name }) => name);
    return failure(`You have no tool named ${call.tool}. Yours are: ${names.join(", ") || "none"}.`);
  }
  turn.wrote ||= !tool.definition.readOnly;
  const stream = openStream(turn.lease.conversation, call.id);
  const onOutput = (text: string) => stream.write("output", text);
  return runTool(tool, call, { ...turn.workspace, signal: turn.signal, onOutput }).finally(stream.end);
}

/** Parks the run on a shell command that has no sandbox to run in. */
async function askApproval(turn: Turn, call: ToolCall): Promise<ToolOutput | undefined> {
  const input = bashTool.input.safeParse(call.input);
  if (!input.success) return failure(`Call bash again with a JSON object that has a "command".`);
  const owners = (await loadPeople()).filter(({ id, role }) => role === "owner" && isInSpace(turn.space, id));
  if (owners.length === 0) return failure("Not run: there is no sandbox, and no owner in this space to approve it.");
  const { command } = input.data;
  await changeRun(turn.lease, async (draft, run) => {
    run.wait = { type: "approval", callId: call.id, command };
    await notify(
      draft,
      owners.map(({ id }) => id),
      "approval",
      `@${run.agent.name} asks to run: ${command}`,
    );
  });
}

/**
 * Runs a reply's calls in order. Each result is stored before the next call starts, so after a crash only the first
 * call without a result can have started. The last result is left for the next step's commit.
 */
export async function useTools(turn: Turn, calls: ToolCall[], earlier: ToolResult[] = []): Promise<Unstored> {
  let unstored = earlier;
  for (const call of calls) {
    if (unstored.length > 0) await turn.lease.change((draft) => unstored.map((result) => draft.append(result)));
    const needsApproval = toolFor(turn, call)?.definition === bashTool && !(await sandboxWorks());
    const output = needsApproval ? await askApproval(turn, call) : await execute(turn, call);
    if (!output) return;
    unstored = [resultOf(call, output)];
  }
  return unstored;
}

function unansweredCalls(path: readonly Entry[]): ToolCall[] {
  const at = path.findLastIndex(({ body }) => body.type !== "result");
  const reply = path[at]?.body;
  if (reply?.type !== "reply") return [];
  return reply.parts.filter((part) => part.type === "tool-call").slice(path.length - 1 - at);
}

/** Deals with the calls that were open when the run parked or its worker died. */
export async function resumeTools(turn: Turn): Promise<Unstored> {
  const { conversation } = turn.lease;
  const { run } = conversation.state;
  if (!run || run.steps === 0) return [];
  turn.wrote = true;
  const calls = unansweredCalls(await loadPath(conversation));
  const [first, ...rest] = calls;
  if (!first) return [];
  if (run.stoppedBy) return [];

  if (run.wait?.type === "approval" && run.wait.decision) {
    const { approved, by } = run.wait.decision;
    // Used up before the command starts, so that a crash cannot run it twice.
    await changeRun(turn.lease, (_draft, current) => {
      current.wait = undefined;
    });
    const output = approved ? await execute(turn, first) : failure(`${by.name} did not allow this command.`);
    return useTools(turn, rest, [resultOf(first, output)]);
  }
  if (toolFor(turn, first)?.definition.readOnly) return useTools(turn, calls);
  const interrupted =
    "Interrupted: the server stopped during this call. It may have done all, part or none of its work, and was not run again. Check before you repeat it.";
  const skipped = "Not run: an earlier call of this step was interrupted.";
  return calls.map((call) => resultOf(call, failure(call === first ? interrupted : skipped)));
}
