"use client";

import { Failed } from "../ui/states.tsx";

export default function Crashed({ error }: { error: Error }) {
  return (
    <main className="flex h-dvh">
      <title>Wheelhouse</title>
      <Failed title="This page stopped working" error={error} retry={() => location.reload()} />
    </main>
  );
}
