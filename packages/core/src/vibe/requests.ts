import { z } from "zod";
import { defineHostRequest } from "../queues/host-requests.ts";

/** Cuts off what still runs in deleted conversations, and answers once nothing more will be written to their folders. */
export const haltWork = defineHostRequest<{ conversationIds: string[] }, void>(
  "halt-work",
  z.object({ conversationIds: z.array(z.string()) }),
);
