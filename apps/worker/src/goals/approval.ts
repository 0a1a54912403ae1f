import { changeConversation, type Draft } from "@wheelhouse/core/conversation/store";
import { type Goal, goalOfRun } from "@wheelhouse/core/goals/goal";
import { tellOfGoal } from "@wheelhouse/core/goals/news";
import { loadPeople } from "@wheelhouse/core/people/person";
import { Refusal } from "@wheelhouse/core/refusal";
import { isInSpace, loadSpace } from "@wheelhouse/core/spaces/space";

async function ownersIn({ spaceId }: Draft): Promise<string[]> {
  const [team, space] = await Promise.all([loadPeople(), loadSpace(spaceId)]);
  return team.filter(({ id, role }) => role === "owner" && isInSpace(space, id)).map(({ id }) => id);
}

/** A verify command runs what the agent wrote, so with no sandbox it waits for the owner like any other. */
export async function askToVerify(draft: Draft, goal: Goal): Promise<void> {
  const owners = await ownersIn(draft);
  if (owners.length === 0) {
    throw new Refusal("There is no sandbox for the verify command, and no owner in this space to approve it.");
  }
  goal.approval = "asked";
  await tellOfGoal(draft, goal, "waits for the owner to approve its verify command.", [...owners, goal.author.id]);
}

/** For a goal's run that has parked on a shell command. The owners have been asked already. */
export function tellOfApproval(conversationId: string): Promise<void> {
  return changeConversation(conversationId, async (draft) => {
    const goal = goalOfRun(draft.state);
    if (!goal) return;
    const told = (await ownersIn(draft)).includes(goal.author.id) ? [] : [goal.author.id];
    await tellOfGoal(draft, goal, "waits for the owner to approve a shell command.", told);
  });
}
