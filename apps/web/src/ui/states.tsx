import { CircleAlert, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";

type EmptyProps = { title: string; icon?: ReactNode; action?: ReactNode; children?: ReactNode };

// Where the height of its place can change under it, that place sets `--state-top`, and it stays put.
const centred = "mx-auto mt-[var(--state-top,auto)] mb-auto";

/** Its children say what to do next. */
export function Empty({ title, icon, action, children }: EmptyProps) {
  return (
    <div className={`${centred} flex max-w-md flex-col items-center gap-1.5 p-6 text-center`}>
      {icon && <div className="mb-2 rounded-xl border bg-surface p-3 text-muted *:size-5">{icon}</div>}
      <p className="font-semibold">{title}</p>
      <div className="text-muted wrap-anywhere">{children}</div>
      {action && <div className="mt-3 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

/** It shows only after a moment, so that a quick answer never flickers. */
export function Loading({ children = "Loading…" }: { children?: ReactNode }) {
  return (
    <div role="status" data-loading className={`${centred} flex animate-appear items-center gap-2 p-6 text-muted`}>
      <LoaderCircle className="motion-safe:animate-spin" />
      {children}
    </div>
  );
}

/** Why an action failed, in the place where it was tried. */
export const Alert = ({ children }: { children: ReactNode }) => (
  <p role="alert" className="rounded-md bg-danger/10 px-3 py-2 whitespace-pre-line text-danger wrap-anywhere">
    {children}
  </p>
);

export const Warning = ({ children }: { children: ReactNode }) => (
  <p role="status" className="rounded-md bg-warning/10 px-3 py-2 wrap-anywhere">
    {children}
  </p>
);

type FailedProps = { error: { message: string }; title?: string; retry?(): void };

export function Failed({ error, title = "This could not be loaded", retry }: FailedProps) {
  return (
    <div role="alert" className={`${centred} *:mt-0`}>
      <Empty title={title} icon={<CircleAlert />} action={retry && <Button onClick={() => retry()}>Try again</Button>}>
        {error.message}
      </Empty>
    </div>
  );
}

type Query<Data> = { data: Data | undefined; error: { message: string } | null; refetch(): unknown };

export type LoadedProps<Data> = { query: Query<Data>; children(data: Data): ReactNode };

/** Shows a query's data once it is there, and its wait or failure until then. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failed error={query.error} retry={query.refetch} /> : <Loading />;
}
