import { z } from "zod";
import { snapshot } from "../changes/types.ts";
import { defineHostRequest } from "../queues/host-requests.ts";

/** Cuts off what still runs in deleted conversations, and answers once nothing more will be written to their folders. */
export const haltWork = defineHostRequest<{ conversationIds: string[] }, void>(
  "halt-work",
  z.object({ conversationIds: z.array(z.string()) }),
);

const unmergedWork = z.object({
  spaceId: z.string(),
  conversationId: z.string(),
  workerId: z.string(),
  since: snapshot,
});

/** Stores a worker's unmerged work as a blob of the space. It is not redacted, since it would no longer apply. */
export const makeWorkerPatch = defineHostRequest<z.infer<typeof unmergedWork>, { hash: string }>(
  "make-worker-patch",
  unmergedWork,
  120,
);
