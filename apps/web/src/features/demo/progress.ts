import { useEffect, useState } from "react";
import { useStore } from "zustand";
import { useMe } from "../api/me.ts";
import { useDesk } from "../composer/desk.ts";
import { keep, recall } from "../composer/storage.ts";
import { useDetails } from "../conversation/details.ts";
import { useLive } from "../conversation/live.tsx";
import { useTabs } from "../conversation/tabs.ts";
import { steps } from "./steps.ts";

type Progress = { done: string[]; dismissed?: true };

/** Kept in the browser, since opening a tab or saving a file leaves no mark on the conversation. */
export function useProgress() {
  const { id, space } = useDetails();
  const key = `wheelhouse:guide:${useMe().id}:${id}`;
  const [progress, setProgress] = useState(() => recall<Progress>(key) ?? { done: [] });
  useEffect(() => keep(key, progress), [key, progress]);

  const state = useLive((live) => live.state);
  const tab = useTabs(space.id, id).current;
  const notice = useStore(useDesk().notice, ({ shown }) => shown);
  const sight = state && { state, tab, notice };
  const reached = steps.find(({ name, isDone }) => sight && !progress.done.includes(name) && isDone(sight));
  if (reached) setProgress({ ...progress, done: [...progress.done, reached.name] });

  return { ...progress, sight, dismiss: () => setProgress({ ...progress, dismissed: true }) };
}
