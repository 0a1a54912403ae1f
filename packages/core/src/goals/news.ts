import { config } from "../config.ts";
import type { Draft } from "../conversation/store.ts";
import { notify } from "../people/notify.ts";
import { loadSpace } from "../spaces/space.ts";
import { oneLine } from "../text.ts";
import type { Goal } from "./goal.ts";
import { postToWebhook } from "./webhook.ts";

/** Tells the goal's author, or those named, and the space's webhook. `news` goes on from the goal's name. */
export async function tellOfGoal(draft: Draft, goal: Goal, news: string, userIds = [goal.author.id]): Promise<void> {
  const text = `"${oneLine(goal.objective, 60)}" ${news}`;
  await notify(draft, userIds, "goal", text);
  draft.afterCommit(async () => {
    const { id, name, sealedWebhook } = await loadSpace(draft.spaceId);
    const link = `${config.url}/s/${id}/c/${draft.id}`;
    if (sealedWebhook)
      await postToWebhook(sealedWebhook, `${name}: ${goal.author.name}'s ${goal.kind} ${text}\n${link}`);
  });
}
