import type { Answer } from "@wheelhouse/core/asides/ask";
import type { Aside } from "@wheelhouse/core/asides/request";
import { createStore } from "zustand";

export type Asked = { id: string; aside: Aside; answer: Answer; writing: boolean; stop(): void };

/** The answers that this person has not closed, by conversation, oldest first. They exist in this page alone. */
export const asked = createStore<Record<string, Asked[]>>(() => ({}));
