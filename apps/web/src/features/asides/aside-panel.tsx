import { lazy, Suspense } from "react";
import { useStore } from "zustand";
import { useDetails } from "../conversation/details.ts";
import { asked, frontOf } from "./store.ts";

const Answers = lazy(async () => ({ default: (await import("./answers.tsx")).Answers }));

export function AsidePanel() {
  const { id } = useDetails();
  const answers = useStore(asked, (state) => state[id]);
  const shown = frontOf(answers);
  if (!answers || !shown) return null;
  return (
    <Suspense>
      <Answers all={answers.all} shown={shown} />
    </Suspense>
  );
}
