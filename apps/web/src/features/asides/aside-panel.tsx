import { lazy, Suspense } from "react";
import { useStore } from "zustand";
import { useDetails } from "../conversation/details.ts";
import { asked } from "./store.ts";

const Answers = lazy(async () => ({ default: (await import("./answers.tsx")).Answers }));

export function AsidePanel() {
  const { id } = useDetails();
  const all = useStore(asked, (state) => state[id]);
  if (!all?.length) return null;
  return (
    <Suspense>
      <Answers all={all} />
    </Suspense>
  );
}
