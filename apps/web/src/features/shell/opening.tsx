import { Failed, Loading } from "../../ui/states.tsx";
import { useConnected } from "../api/client.tsx";

/** The whole window, while the first answer from the server is awaited. */
export function Opening({ query }: { query?: { error: { message: string } | null; refetch(): unknown } }) {
  const waiting = useConnected() ? "Loading…" : "The server cannot be reached. Check that it runs; trying again…";
  return (
    <main className="flex h-dvh">
      <title>Wheelhouse</title>
      <h1 className="sr-only">Wheelhouse</h1>
      {query?.error ? <Failed error={query.error} retry={query.refetch} /> : <Loading>{waiting}</Loading>}
    </main>
  );
}
