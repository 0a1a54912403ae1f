import type { Attachment } from "@wheelhouse/core/conversation/entry";
import { createStore } from "zustand";
import { keep, recall } from "./storage.ts";

export type Draft = {
  text: string;
  attachments: Attachment[];
  /** Keywords whose chip was dismissed. */
  dismissed: string[];
};

export type DraftStore = ReturnType<typeof createDraft>;

const emptyDraft: Draft = { text: "", attachments: [], dismissed: [] };

export const isSame = (a: Attachment, b: Attachment) => a.hash === b.hash && a.name === b.name;

export function createDraft(storageKey: string) {
  const store = createStore<Draft>(() => recall<Draft>(storageKey) ?? emptyDraft);
  store.subscribe((draft) => {
    if (draft.text || draft.attachments.length > 0) keep(storageKey, draft);
    else localStorage.removeItem(storageKey);
  });
  let returned = "";

  function attach(added: Attachment[]) {
    store.setState(({ attachments }) => ({
      attachments: [...attachments, ...added.filter((each) => !attachments.some((other) => isSame(each, other)))],
    }));
  }

  /** Returns what was not sent: after lines that came back earlier, and before anything typed since. */
  function putBack(unsent: Draft) {
    const { text, dismissed } = store.getState();
    const earlier = text.startsWith(returned) ? returned : "";
    const newer = text.slice(earlier.length).replace(/^\n\n/, "");
    const join = (...parts: string[]) => parts.filter(Boolean).join("\n\n");
    returned = join(earlier, unsent.text);
    store.setState({ text: join(returned, newer), dismissed: [...dismissed, ...unsent.dismissed] });
    attach(unsent.attachments);
  }

  function clear() {
    returned = "";
    store.setState(emptyDraft);
  }

  return { ...store, attach, putBack, clear };
}
