import { stops } from "@wheelhouse/core/conversation/live";
import type { Lease } from "../leases/lease.ts";

const listeners = new Map<string, (runId: string | undefined) => void>();
stops.listen(({ conversationId, runId }) => listeners.get(conversationId)?.(runId));

/** Runs `work` with a signal that aborts when the lease is lost, or someone stops this run (with no id: anything). */
export async function untilStopped<T>(
  lease: Lease,
  runId: string | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  const abort = () => stop.abort();
  lease.signal.throwIfAborted();
  lease.signal.addEventListener("abort", abort);
  listeners.set(lease.conversation.id, (stopped) => (runId === undefined || stopped === runId) && abort());
  try {
    return await lease.watch(
      ({ state }) => runId && state.run?.stoppedBy && abort(),
      () => work(stop.signal),
    );
  } finally {
    listeners.delete(lease.conversation.id);
    lease.signal.removeEventListener("abort", abort);
  }
}
