import type { EntryBody, Named } from "../conversation/entry.ts";
import { readEntries, readPath } from "../conversation/path.ts";
import { assertOpen } from "../conversation/post.ts";
import type { Conversation } from "../conversation/store.ts";
import { activeGoal } from "../goals/goal.ts";
import { isApproval } from "../plans/approvals.ts";
import { Refusal } from "../refusal.ts";
import { hasBusyWorkers } from "../vibe/worker.ts";
import type { MoveRequest } from "./requests.ts";
import { type Place, placeOf, readTree, wayBack } from "./tree.ts";

export type Plan = {
  from: Place;
  to: Place;
  /** What is said again on the new branch. */
  again: EntryBody[];
  /** Who answers it. */
  agent?: Named;
  /** Who answers a message that names nobody, from there on. */
  lastAgent?: Named;
  /** What of other people's is left behind, if they have not agreed to that. */
  loss?: string;
};

const conflict = (message: string) => new Refusal(message, "CONFLICT");

/** Whatever is at work would go on writing to a path and files that are no longer its own. */
export function assertMovable(conversation: Conversation): void {
  const { state } = conversation;
  const goal = activeGoal(state);
  assertOpen(conversation);
  if (goal) throw conflict(`A ${goal.kind} is running. Pause it with /stop, then try again.`);
  if (state.run) throw conflict(`@${state.run.agent.name} is working. Wait for it or use /stop, then try again.`);
  if (hasBusyWorkers(state)) throw conflict("Workers are busy. Wait for them or use /stop, then try again.");
}

async function agentAt(conversationId: string, place: Place): Promise<Named | undefined> {
  const turn = wayBack(place).find(({ isTurn }) => isTurn);
  const link = turn?.links.findLast(({ type }) => type === "reply") ?? turn?.lead;
  const [{ body } = { body: undefined }] = link ? await readEntries(conversationId, [link.seq]) : [];
  if (body?.type === "reply") return body.agent;
  return (body?.type === "message" && body.to) || undefined;
}

/** A turn's prompt, and the messages that came while it ran. */
const saidIn = ({ links, lead }: Place) =>
  links.filter((link) => link.type === "message" || (link === lead && link.type === "note")).map(({ seq }) => seq);

const bodiesOf = async (conversationId: string, seqs: number[]) =>
  (await readEntries(conversationId, seqs)).map(({ body }) => body);

function othersWork(body: EntryBody, by: Named): string | [] {
  if (body.type === "message") return body.author.id === by.id ? [] : `a message from ${body.author.name}`;
  const editor = body.type === "note" && body.editor;
  return editor && editor.id !== by.id ? `a change that ${editor.name} made to the files` : [];
}

async function lossAfter({ id, headSeq }: Conversation, place: Place, by: Named, kept: number[]) {
  const left = (await readPath(id, place.seq, headSeq)).filter(({ seq }) => !kept.includes(seq));
  return new Intl.ListFormat("en").format(new Set(left.flatMap(({ body }) => othersWork(body, by)))) || undefined;
}

/** Approving a plan leaves plan mode, adds a note and starts a turn. It was one act, so it is undone as one. */
async function beforeApproval(conversationId: string, place: Place): Promise<Place> {
  const { lead, parent } = place;
  if (!parent || lead?.type !== "note" || !isApproval((await readEntries(conversationId, [lead.seq]))[0])) return place;
  return (parent.lead?.type === "mode" && parent.parent) || parent;
}

/** Works out where a move leads. It changes nothing. */
export async function planMove(conversation: Conversation, { move, by }: MoveRequest): Promise<Plan> {
  const { id, headSeq } = conversation;
  const tree = await readTree(conversation);
  const from = placeOf(tree, headSeq);
  const planTo = async (to: Place, again: number[] = []) => {
    const [bodies, lastAgent] = await Promise.all([bodiesOf(id, again), agentAt(id, to)]);
    return { from, to, again: bodies, lastAgent };
  };

  if ("seq" in move) {
    const place = placeOf(tree, move.seq);
    if (move.type === "goto") return planTo(place);
    // The files in mid-turn are not known, so a turn starts over when a message that steered it is edited.
    const earlier = saidIn(place).filter((seq) => seq < move.seq);
    return planTo(place.parent ?? place, earlier);
  }

  const turn = wayBack(from).find(({ isTurn }) => isTurn);
  if (!turn?.parent) throw new Refusal(`There is no turn to ${move.type}. /tree shows the other branches, if any.`);
  const again = move.type === "retry" ? saidIn(turn) : [];
  const to = move.type === "undo" ? await beforeApproval(id, turn.parent) : turn.parent;
  const loss = move.agreedAt === headSeq ? undefined : await lossAfter(conversation, to, by, again);
  const plan = { ...(await planTo(to, again)), loss };
  if (move.type === "undo") return plan;
  const agent = await agentAt(id, turn);
  if (!agent || again.length === 0) throw new Refusal("The last turn has no prompt to run again. Send a message.");
  return { ...plan, agent };
}
