import type { Space } from "@wheelhouse/core/spaces/space";
import { variablesOf } from "@wheelhouse/core/spaces/variables";
import { checkoutPaths } from "../checkout/paths.ts";
import { openShell } from "../sandbox/shell.ts";
import type { ToolContext } from "../tools/run-tool.ts";

/** A conversation's checkout, with a shell on it. */
export type Workspace = Omit<ToolContext, "signal" | "onOutput">;

/** Every process that `work` starts in the shell ends with it. */
export async function inWorkspace<T>(
  space: Space,
  conversationId: string,
  { readOnly }: { readOnly: boolean },
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const paths = checkoutPaths(space.id, conversationId);
  const variables = variablesOf(space);
  const shell = openShell({ ...paths, allowedHosts: space.allowedHosts, variables, readOnly });
  try {
    return await work({ spaceId: space.id, dir: paths.dir, shell, secrets: Object.values(variables) });
  } finally {
    await shell.close();
  }
}
