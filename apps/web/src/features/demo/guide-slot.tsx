import { lazy, Suspense } from "react";
import { useHasRole } from "../api/me.ts";
import { useDetails } from "../conversation/details.ts";

const Guide = lazy(async () => ({ default: (await import("./guide.tsx")).Guide }));

/** The guide's lines are written for the script, so it leaves once a real model answers. */
export function GuideSlot() {
  const { id, space, model } = useDetails();
  const maySend = useHasRole("member");
  return <Suspense>{space.demo && model?.scripted && maySend && <Guide key={id} />}</Suspense>;
}
