import { lazy, Suspense } from "react";
import { useDetails } from "../conversation/details.ts";
import { interviewed } from "./commands.ts";

const Interview = lazy(async () => ({ default: (await import("./interview.tsx")).Interview }));

export function InterviewDialog() {
  const line = interviewed.useValue();
  if (line?.details.id !== useDetails().id) return null;
  return (
    <Suspense>
      <Interview key={line.outgoing.key} line={line} />
    </Suspense>
  );
}
