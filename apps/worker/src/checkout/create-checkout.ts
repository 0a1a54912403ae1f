import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { branchOf } from "@wheelhouse/core/repository/branch";
import { clone } from "./clone.ts";
import { buildFolder } from "./drafts.ts";
import { fetchBase, type SpaceRepository } from "./mirror.ts";
import { pathsOf } from "./paths.ts";
import { reviveCheckout } from "./reclaim.ts";
import { recordBase, recordedBase } from "./recorded-base.ts";
import type { Base } from "./remote-branch.ts";
import { fillSubmodules } from "./submodules.ts";
import { unlessAborted } from "./unless-aborted.ts";

const refsOf = (base: Base, branch: string) => ({
  HEAD: `ref: refs/heads/${branch}\n`,
  "packed-refs": `${base.commit} refs/remotes/origin/${base.branch}\n`,
  [`refs/heads/${branch}`]: `${base.commit}\n`,
});

/**
 * Gives the conversation a private clone on its own branch from the fresh base. One that exists is left as it is, and
 * one that was reclaimed comes back. `unfetched` names each submodule that a new clone lacks, with the reason.
 */
export async function createCheckout(
  space: SpaceRepository,
  conversationId: string,
  signal: AbortSignal,
): Promise<{ branch: string; baseCommit: string; unfetched: string[] }> {
  const checkout = { spaceId: space.id, conversationId };
  const { dir, home, mirror } = pathsOf(checkout);
  const branch = branchOf(conversationId);
  let unfetched: string[] = [];
  signal.throwIfAborted();
  await reviveCheckout(checkout, signal);
  if (!existsSync(dir)) {
    const base = await unlessAborted(fetchBase(space), signal);
    await buildFolder(space.id, dir, async (draft) => {
      await clone(draft, mirror, refsOf(base, branch), signal);
      unfetched = await fillSubmodules(space, draft, base.commit, signal);
      if (!existsSync(dir)) await recordBase(checkout, base);
    });
  }
  await mkdir(home, { recursive: true });
  return { branch, baseCommit: (await recordedBase(checkout)).commit, unfetched };
}
