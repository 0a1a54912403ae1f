import { z } from "zod";
import { defineHostRequest } from "../queues/host-requests.ts";

/** How long a remote may take to list its branches, to send one and to take one. */
export const remoteSeconds = { list: 30, fetch: 600, push: 600 };

/** Makes or refreshes the mirror from the space's stored settings; a refusal names what is wrong with them. */
export const connectRepository = defineHostRequest<{ spaceId: string }, { baseBranch: string }>(
  "connect-repository",
  z.object({ spaceId: z.string() }),
  remoteSeconds.list + remoteSeconds.fetch + 10,
);

/** Up to 20 paths of the checkout for `@` completion, the best first. None until the checkout exists. */
export const findFiles = defineHostRequest<{ spaceId: string; conversationId: string; query: string }, string[]>(
  "find-files",
  z.object({ spaceId: z.string(), conversationId: z.string(), query: z.string() }),
  10,
);

/** Deletes a conversation's checkout and home or, with no conversation, all that the space has on disk. */
export const removeFiles = defineHostRequest<{ spaceId: string; conversationId?: string }, void>(
  "remove-files",
  z.object({ spaceId: z.string(), conversationId: z.string().optional() }),
  120,
);
