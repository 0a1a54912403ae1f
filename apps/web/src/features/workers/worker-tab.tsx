import { useMutation } from "@tanstack/react-query";
import { diffStart, takesMessages, workerIn } from "@wheelhouse/core/vibe/worker";
import { useState } from "react";
import { Button } from "../../ui/button.tsx";
import { Empty, Loading } from "../../ui/states.tsx";
import { useTRPC } from "../api/client.tsx";
import { useHasRole } from "../api/me.ts";
import { ChangesView } from "../changes/changes-view.tsx";
import { Activity } from "../conversation/activity.tsx";
import { useDetails } from "../conversation/details.ts";
import { LiveConversation, useLive } from "../conversation/live.tsx";
import { column } from "../transcript/row-view.tsx";
import { Transcript } from "../transcript/transcript.tsx";
import { Cost, PatchButton, Status, useCostUpdates, type WorkerProps } from "./parts.tsx";

const views = ["Transcript", "Diff"] as const;
type View = (typeof views)[number];

export function WorkerTab({ workerId }: { workerId: string }) {
  const worker = useLive(({ state }) => (state ? workerIn(state, workerId) : undefined));
  const isListening = useLive(({ state }) => Boolean(state && worker && takesMessages(state, worker)));
  const { archived } = useDetails();
  const mayAct = useHasRole("member") && !archived;
  const [view, setView] = useState<View>("Transcript");
  if (!worker) return <Empty title="This worker is no longer listed">Its work was merged. Close this tab.</Empty>;
  return (
    <>
      <div className="flex min-h-11 shrink-0 flex-wrap items-center gap-x-2.5 border-b px-3 py-1.5 text-muted text-xs">
        <h2 className="truncate font-semibold text-ink text-sm">{worker.name}</h2>
        <Status worker={worker} />
        <Cost worker={worker} />
        <span className="ml-auto flex gap-1">
          {view === "Transcript" && <PatchButton worker={worker} />}
          {views.map((each) => (
            <Button
              key={each}
              size="sm"
              variant={each === view ? "secondary" : "ghost"}
              aria-pressed={each === view}
              onClick={() => setView(each)}
            >
              {each}
            </Button>
          ))}
        </span>
      </div>
      <LiveConversation conversationId={workerId}>
        <Work worker={worker} view={view} />
      </LiveConversation>
      {mayAct && (
        <div className={`${column} shrink-0 border-b pb-3`}>
          {isListening ? (
            <MessageForm worker={worker} />
          ) : (
            <p className="text-muted text-xs">
              {worker.callId ? "This delegate has ended." : "Turn on /vibe to give this worker more work."}
            </p>
          )}
        </div>
      )}
    </>
  );
}

function Work({ worker, view }: WorkerProps & { view: View }) {
  const since = diffStart(worker);
  useCostUpdates();
  return (
    <>
      {view === "Transcript" && <Transcript empty={<Loading />} />}
      {view === "Diff" && since && <ChangesView key={since.id} conversationId={worker.id} since={since} />}
      {view === "Diff" && !since && <Empty title="No changes yet">This worker has no copy of the files so far.</Empty>}
      <div className={`${column} shrink-0`}>
        <Activity />
      </div>
    </>
  );
}

function MessageForm({ worker }: WorkerProps) {
  const { id: conversationId } = useDetails();
  const [text, setText] = useState("");
  const { mutate, isPending, error } = useMutation(
    useTRPC().worker.send.mutationOptions({
      onSuccess: (_, sent) => setText((typed) => (typed === sent.text ? "" : typed)),
    }),
  );
  return (
    <form
      className="flex flex-wrap gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        if (!isPending) mutate({ conversationId, workerId: worker.id, text });
      }}
    >
      <input
        required
        aria-label={`Message ${worker.name}`}
        placeholder={worker.status === "working" ? `Steer ${worker.name}…` : `Give ${worker.name} more work…`}
        value={text}
        onChange={(event) => setText(event.target.value)}
        className="h-8 min-w-0 flex-1 rounded-md border border-muted/40 bg-canvas px-2.5 text-base focus-visible:-outline-offset-1 sm:text-sm"
      />
      <Button type="submit" busy={isPending}>
        Send to worker
      </Button>
      {error && (
        <p role="alert" className="w-full text-danger text-xs">
          {error.message}
        </p>
      )}
    </form>
  );
}
