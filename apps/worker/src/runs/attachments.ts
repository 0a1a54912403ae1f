import { loadBlob } from "@wheelhouse/core/blobs/store";
import { attachmentPath } from "@wheelhouse/core/conversation/attachments";
import type { Entry } from "@wheelhouse/core/conversation/entry";
import { logFailure } from "@wheelhouse/core/log";
import { writeInCheckout } from "../tools/checkout-files.ts";
import type { Workspace } from "./workspace.ts";

/** Puts the files of the messages that no agent has answered yet where the window says that they are. */
export async function deliverAttachments(path: readonly Entry[], { spaceId, dir }: Workspace): Promise<void> {
  const unanswered = path.slice(path.findLastIndex(({ body }) => body.type === "reply") + 1);
  for (const file of unanswered.flatMap(({ body }) => (body.type === "message" && body.attachments) || [])) {
    const data = file.kind === "file" && (await loadBlob(spaceId, file.hash));
    if (data) await writeInCheckout(dir, attachmentPath(file), data).catch(logFailure("Could not write an attachment"));
  }
}
