import { createStore, useStore } from "zustand";
import { useDetails } from "../conversation/details.ts";

/** `drafts` are unsent comments by thread, which outlive a look at the chat or at another revision. */
type Reading = { revision?: number; against?: number; drafts: Record<string, string | undefined> };

const untouched: Reading = { drafts: {} };
const byConversation = createStore<Record<string, Reading>>(() => ({}));

/** What this person has open in the Plan tab. A new revision never takes its place unasked. */
export function useReading() {
  const { id } = useDetails();
  const change = (next: (reading: Reading) => Partial<Reading>) =>
    byConversation.setState(({ [id]: reading = untouched }) => ({ [id]: { ...reading, ...next(reading) } }));
  return {
    ...useStore(byConversation, (all) => all[id] ?? untouched),
    show: (revision: number, against?: number) => change(() => ({ revision, against })),
    setDraft: (thread: string, text: string | undefined) =>
      change(({ drafts }) => ({ drafts: { ...drafts, [thread]: text } })),
  };
}
