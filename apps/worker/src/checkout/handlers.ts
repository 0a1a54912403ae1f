import type { HostHandler } from "@wheelhouse/core/queues/host-requests";
import { Refusal } from "@wheelhouse/core/refusal";
import { connectRepository, findFiles, removeFiles } from "@wheelhouse/core/repository/requests";
import { db } from "@wheelhouse/db";
import { changesHandlers } from "../changes/handlers.ts";
import { matchFiles } from "./find-files.ts";
import { fetchBase } from "./mirror.ts";
import { pathsOf } from "./paths.ts";
import { reviveCheckout } from "./reclaim.ts";
import { removeCheckout, removeSpaceFolder } from "./remove-files.ts";

export const checkoutHandlers: HostHandler[] = [
  connectRepository.handler(async ({ spaceId }) => {
    const space = await db.space.findUnique({ where: { id: spaceId } });
    if (!space) throw new Refusal("This space no longer exists.", "NOT_FOUND");
    return { baseBranch: (await fetchBase(space)).branch };
  }),
  findFiles.handler(async (request) => {
    await reviveCheckout(request);
    return matchFiles(pathsOf(request).dir, request.query);
  }),
  removeFiles.handler(({ spaceId, conversationId }) =>
    conversationId === undefined ? removeSpaceFolder(spaceId) : removeCheckout(spaceId, conversationId),
  ),
  ...changesHandlers,
];
