import { createKept } from "../conversation/kept.ts";

/** `drafts` are unsent comments by thread, which outlive a look at the chat or at another revision. */
type Reading = { revision?: number; against?: number; drafts: Record<string, string | undefined> };

const useKeptReading = createKept<Reading>({ drafts: {} });

/** What this person has open in the Plan tab. A new revision never takes its place unasked. */
export function useReading() {
  const [reading, keep] = useKeptReading();
  const change = (next: (reading: Reading) => Partial<Reading>) => keep((kept) => ({ ...kept, ...next(kept) }));
  return {
    ...reading,
    show: (revision: number, against?: number) => change(() => ({ revision, against })),
    setDraft: (thread: string, text: string | undefined) =>
      change(({ drafts }) => ({ drafts: { ...drafts, [thread]: text } })),
  };
}
