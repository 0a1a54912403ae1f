import { Suspense } from "react";
import { onDemand } from "../../ui/on-demand.tsx";
import { createStore } from "../../ui/store.ts";

const CopyByHand = onDemand(async () => (await import("./copy-by-hand.tsx")).CopyByHand);

/** The dump that the clipboard did not take. */
export const uncopied = createStore<string | null>(null);

export function DumpDialog() {
  const markdown = uncopied.useValue();
  return <Suspense>{markdown && <CopyByHand markdown={markdown} onClose={() => uncopied.set(null)} />}</Suspense>;
}
