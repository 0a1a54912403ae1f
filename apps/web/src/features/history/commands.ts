import { confirm } from "../../ui/dialog.tsx";
import type { BrowserCommands, BrowserContext } from "../composer/in-browser.ts";
import { openTab, showChat } from "../conversation/tabs.ts";

export const showTree = (spaceId: string): void => openTab(spaceId, { kind: "tree", label: "Tree" });

async function stepBack(type: "undo" | "retry", context: BrowserContext, agreedAt?: number): Promise<void> {
  const { client, details, desk, outgoing } = context;
  if (outgoing.attachments.length > 0) throw new Error(`/${type} takes no attachments. Remove them first.`);
  await desk.outbox.drained();
  const result = await client.history.stepBack.mutate({
    conversationId: details.id,
    type,
    key: outgoing.key,
    agreedAt,
  });
  if (result.status !== "ask") return showChat(details.space.id);
  const verb = type === "undo" ? "Undo" : "Retry";
  const agreed = await confirm({
    title: `${verb} past someone else’s work?`,
    text: `This leaves behind ${result.loss}, for everyone here. Nothing is deleted: /tree switches back.`,
    action: `${verb} anyway`,
  });
  if (agreed) await stepBack(type, context, result.headSeq);
}

export const historyCommands: BrowserCommands = {
  tree: (_, { details }) => showTree(details.space.id),
  undo: (_, context) => stepBack("undo", context),
  retry: (_, context) => stepBack("retry", context),
};
