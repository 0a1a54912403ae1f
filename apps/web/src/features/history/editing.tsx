import type { Message } from "@wheelhouse/core/conversation/entry";
import { lazy, Suspense, useEffect } from "react";
import { createStore } from "../../ui/store.ts";

const EditDialog = lazy(async () => ({ default: (await import("./edit-dialog.tsx")).EditDialog }));

export type Edited = { seq: number; message: Message };

/** Kept outside the message's row, which goes as soon as the conversation moves. */
export const edited = createStore<Edited | null>(null);

const close = () => edited.set(null);

export function Editing() {
  const current = edited.useValue();
  useEffect(() => close, []);
  return <Suspense>{current && <EditDialog {...current} onClose={close} />}</Suspense>;
}
