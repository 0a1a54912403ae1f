import type { Answer } from "@wheelhouse/core/asides/ask";
import type { Aside } from "@wheelhouse/core/asides/request";
import { createStore } from "zustand";

export type Asked = { id: string; aside: Aside; answer: Answer; writing: boolean; stop(): void };

type Answers = { all: Asked[]; frontId?: string };

/** The answers that this person has not closed, by conversation, oldest first. They exist in this page alone. */
export const asked = createStore<Record<string, Answers>>(() => ({}));

export const frontOf = (answers: Answers | undefined): Asked | undefined =>
  answers?.all.find(({ id }) => id === answers.frontId) ?? answers?.all.at(-1);

export function changeAsked(conversationId: string, change: (all: Asked[]) => Partial<Answers>): void {
  asked.setState(({ [conversationId]: answers = { all: [] } }) => ({
    [conversationId]: { ...answers, ...change(answers.all) },
  }));
}

/** Closes an answer, by default the one in front, and returns whether there was one. */
export function closeAnswer(conversationId: string, answer = frontOf(asked.getState()[conversationId])): boolean {
  if (!answer) return false;
  answer.stop();
  changeAsked(conversationId, (all) => ({ all: all.filter(({ id }) => id !== answer.id) }));
  return true;
}
