import { Suspense } from "react";
import { useStore } from "zustand";
import { onDemand } from "../../ui/on-demand.tsx";
import { useDetails } from "../conversation/details.ts";
import { asked, frontOf } from "./store.ts";

const Answers = onDemand(async () => (await import("./answers.tsx")).Answers);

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
