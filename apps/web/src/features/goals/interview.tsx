import { useQuery } from "@tanstack/react-query";
import { formatMoney } from "@wheelhouse/core/budget/money";
import { unknownPriceWords } from "@wheelhouse/core/goals/words";
import clsx from "clsx";
import { type ReactNode, useEffect, useState } from "react";
import { ActionButton } from "../../ui/action.tsx";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Loading, Warning } from "../../ui/states.tsx";
import { type Outputs, useTRPC } from "../api/client.tsx";
import { showSection } from "../conversation/sidebar.tsx";
import { type Interviewed, interviewed } from "./commands.ts";
import { InterviewStep } from "./interview-step.tsx";
import { type Answers, points, type Typed } from "./points.ts";

const close = () => interviewed.set(null);

/** Whatever was typed after the line stays. */
function takeFromComposer({ desk: { draft }, outgoing }: Interviewed) {
  draft.setState(({ text }) => ({ text: text.replace(outgoing.text, "").trimStart(), dismissed: [] }));
}

export function Interview({ line }: { line: Interviewed }) {
  const { client, desk, outgoing, details, args } = line;
  const about = { conversationId: details.id, text: outgoing.text };
  const preview = useQuery(useTRPC().goal.preview.queryOptions(about, { gcTime: 0 }));
  // Asked once, since each asking is paid for. As `static` it is also spared when the page refreshes all its queries.
  const draft = useQuery({
    queryKey: ["goal-draft", outgoing.key],
    queryFn: () => client.goal.draft.mutate(about),
    enabled: ({ state }) => preview.isSuccess && state.errorUpdateCount === 0,
    staleTime: "static",
    retry: false,
  });

  const refusal = preview.data ? undefined : preview.error?.message;
  useEffect(() => {
    if (!refusal) return;
    close();
    desk.refuse(refusal);
  });
  if (!preview.data) return null;

  async function runAsWritten() {
    takeFromComposer(line);
    close();
    if ((await line.toServer()).type === "goal") showSection("Goals");
  }
  const skip = (
    <ActionButton variant="ghost" className="ml-auto" action={runAsWritten}>
      Skip and run as written
    </ActionButton>
  );
  const isDrafting = !draft.data && draft.errorUpdateCount === 0;

  return (
    <Dialog title="Set a goal" wide onClose={close}>
      <div>
        <p className="line-clamp-4 whitespace-pre-wrap wrap-anywhere">{args.objective}</p>
        {!preview.data.unpriced && (
          <p className="text-xs text-muted">It spends {formatMoney(preview.data.cap)} at most.</p>
        )}
      </div>
      {isDrafting ? (
        <>
          {preview.data.unpriced && <Warning>{unknownPriceWords(preview.data)}</Warning>}
          {/* It takes the focus, or a second Enter on the line would skip the interview and start spending. */}
          <div tabIndex={-1} data-autofocus className="flex h-79 shrink-0 outline-none sm:h-62">
            <Loading>Drafting the five points from the repository…</Loading>
          </div>
          {skip}
        </>
      ) : (
        <Steps
          line={line}
          preview={preview.data}
          drafted={draft.data ?? {}}
          failure={draft.error?.message}
          skip={skip}
        />
      )}
    </Dialog>
  );
}

type StepsProps = {
  line: Interviewed;
  preview: Outputs["goal"]["preview"];
  drafted: Partial<Answers>;
  failure?: string;
  skip: ReactNode;
};

function Steps({ line, preview, drafted, failure, skip }: StepsProps) {
  const { client, outgoing, details, args } = line;
  const about = { conversationId: details.id, text: outgoing.text };
  const [at, setAt] = useState(0);
  const [answers, setAnswers] = useState<Partial<Answers>>({
    ...drafted,
    verify: args.verify ?? drafted.verify,
    maxRuns: args.maxRuns ?? drafted.maxRuns,
  });
  const [typed, setTyped] = useState<Typed>({});
  const point = points[at];
  if (!point) return null;
  const isLast = at === points.length - 1;

  async function accept(given: Partial<Answers>) {
    const all = { ...answers, ...given };
    setAnswers(all);
    if (!isLast) return setAt(at + 1);
    const { key, dismissed } = outgoing;
    // Each step requires its answer, and the server checks all five.
    await client.goal.start.mutate({ ...about, key, dismissed, answers: all as Answers });
    takeFromComposer(line);
    close();
    showSection("Goals");
  }

  const noDraft = failure ?? (preview.scripted ? "The demo's model is scripted." : "The model gave no draft.");
  return (
    <>
      {preview.unpriced && (
        <Warning>{unknownPriceWords({ ...preview, maxRuns: answers.maxRuns ?? preview.maxRuns })}</Warning>
      )}
      {!drafted.criteria && <Warning>{noDraft} Write the points yourself, or skip them.</Warning>}
      {preview.scripted && drafted.criteria && (
        <Warning>The demo's model is scripted, and so are these drafts.</Warning>
      )}
      <ol aria-label="Points" className="flex gap-1.5">
        {points.map(({ name, title }, index) => (
          <li
            key={name}
            aria-current={index === at ? "step" : undefined}
            className={clsx(
              "min-h-1 flex-1 border-t-2 text-xs sm:pt-1.5",
              index <= at && "border-accent",
              index !== at && "text-muted",
            )}
          >
            <span className="max-sm:sr-only">{title}</span>
          </li>
        ))}
      </ol>
      <InterviewStep
        key={point.name}
        point={point}
        answers={answers}
        typed={typed}
        type={(more) => setTyped({ ...typed, ...more })}
        submit={isLast ? "Start goal" : "Next"}
        review={async (given) =>
          failure ? null : client.goal.review.mutate({ ...about, point: point.name, answers: { ...answers, ...given } })
        }
        accept={accept}
        beside={
          <>
            {at > 0 && <Button onClick={() => setAt(at - 1)}>Back</Button>}
            {skip}
          </>
        }
      />
    </>
  );
}
