import type { Mode } from "@wheelhouse/core/conversation/entry";
import type { Run } from "@wheelhouse/core/conversation/state";
import type { Draft } from "@wheelhouse/core/conversation/store";
import type { Model } from "@wheelhouse/core/models/types";
import type { Agent, Space } from "@wheelhouse/core/spaces/space";
import type { ToolDefinition } from "@wheelhouse/core/tools/definitions";
import type { Lease } from "../leases/lease.ts";
import type { Workspace } from "./workspace.ts";

/** What the steps of a run share while this worker holds it. */
export type Turn = {
  lease: Lease;
  space: Space;
  agent: Agent;
  model: Model;
  /** The mode that the workspace was opened for. */
  mode: Mode | undefined;
  spaceTools: ToolDefinition[];
  workspace: Workspace;
  /** Aborts on a stop, and when the lease is lost. */
  signal: AbortSignal;
  /** Whether a tool may have changed the checkout since it was last indexed. */
  wrote: boolean;
};

/** Changes the conversation whose run this worker holds. Nobody else ends a run that is held. */
export function changeRun<T>(lease: Lease, change: (draft: Draft, run: Run) => T | Promise<T>): Promise<T> {
  return lease.change((draft) => {
    if (!draft.state.run) throw new Error("The run ended under its lease.");
    return change(draft, draft.state.run);
  });
}
