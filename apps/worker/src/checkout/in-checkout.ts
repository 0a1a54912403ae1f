import { statSync } from "node:fs";
import type { Reader } from "@wheelhouse/core/changes/requests";
import { Refusal } from "@wheelhouse/core/refusal";
import { type Checkout, pathsOf } from "./paths.ts";
import { isReclaimed, reviveCheckout } from "./reclaim.ts";
import type { Output } from "./scripts/output.ts";
import { runScript, type ScriptOptions } from "./scripts/run-script.ts";

/** Tells a folder from one that has taken its place. */
function identityOf(checkout: Checkout): string {
  const stats = statSync(pathsOf(checkout).dir, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.birthtimeMs}`;
}

/** Runs a script on the whole checkout, also on one that has been reclaimed. */
export async function runInCheckout(
  checkout: Checkout & Pick<Reader, "leavePacked">,
  script: string,
  options?: ScriptOptions,
): Promise<Output> {
  if (!checkout.leavePacked) await reviveCheckout(checkout);
  else if (isReclaimed(checkout)) {
    const reason =
      "These files were packed away while nobody used them. Ask a member to open the changes, which brings them back.";
    throw new Refusal(reason, "PRECONDITION_FAILED");
  }
  if (options?.writes) return runScript(checkout, script, options);
  // A reader holds no lease, so the sweep may take the folder from under it, and another reader may bring it back.
  const before = identityOf(checkout);
  const running = runScript(checkout, script, options);
  await Promise.allSettled([running]);
  return isReclaimed(checkout) || identityOf(checkout) !== before ? runInCheckout(checkout, script, options) : running;
}
