import { lazy, Suspense } from "react";
import { createStore } from "../../ui/store.ts";

const CopyByHand = lazy(async () => ({ default: (await import("./copy-by-hand.tsx")).CopyByHand }));

/** The dump that the clipboard did not take. */
export const uncopied = createStore<string | null>(null);

export function DumpDialog() {
  const markdown = uncopied.useValue();
  return <Suspense>{markdown && <CopyByHand markdown={markdown} onClose={() => uncopied.set(null)} />}</Suspense>;
}
