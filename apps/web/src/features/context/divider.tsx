import { type ComponentProps, lazy, Suspense } from "react";

const BreakLine = lazy(async () => ({ default: (await import("./break-line.tsx")).BreakLine }));

/** Most conversations have none, so its code is not part of the first load. */
export const Divider = (props: ComponentProps<typeof BreakLine>) => (
  <Suspense fallback={<div className="h-9" />}>
    <BreakLine {...props} />
  </Suspense>
);
