import { type PlanDocument, passagesOf } from "@wheelhouse/core/plans/document";
import type { Thread } from "@wheelhouse/core/plans/stored";
import clsx from "clsx";
import { MessageSquarePlus } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../../ui/button.tsx";
import { Markdown } from "../markdown/markdown.tsx";
import { useReading } from "./reading.ts";
import { keyOf, ThreadView } from "./thread.tsx";

type Props = { document: PlanDocument; revision: number; threads: Thread[]; mayReview: boolean };

export function Passages({ document, revision, threads, mayReview }: Props) {
  const { drafts, setDraft } = useReading();
  const passages = passagesOf(document);
  const firstStep = passages.length - document.steps.length;
  // An open thread of an earlier revision follows its passage, for as long as the words stay the same.
  const inherited = threads.filter(
    (thread) => thread.revision < revision && (!thread.resolved || drafts[keyOf(thread)]),
  );
  const outdated = inherited.filter(({ quote }) => !passages.includes(quote));
  function labelOf(thread: Thread): string {
    if (thread.comments.length === 0) return `New thread on passage ${thread.passage + 1}`;
    return threads.length === 1 ? "Thread" : `Thread ${threads.indexOf(thread) + 1}`;
  }
  const view = (thread: Thread) => (
    <ThreadView key={keyOf(thread)} thread={thread} label={labelOf(thread)} mayReview={mayReview} />
  );

  function passageAt(passage: number, content: ReactNode) {
    const quote = passages[passage] ?? "";
    const fresh: Thread = { revision, passage, quote, resolved: false, comments: [] };
    const own = threads.find((thread) => keyOf(thread) === keyOf(fresh));
    const isDrafting = mayReview && drafts[keyOf(fresh)] !== undefined;
    const here = inherited.filter((thread) => passages.indexOf(thread.quote) === passage);
    if (own || isDrafting) here.push(own ?? fresh);
    return (
      <div key={passage} tabIndex={-1} className={clsx("rounded-md", /^#{1,6}\s/.test(quote) && "mt-3")}>
        <div
          className={clsx(
            "group -mx-2 flex items-start gap-2 rounded-md px-2 py-0.5",
            here.some(({ resolved }) => !resolved) ? "bg-warning/10" : mayReview && "hover:bg-surface",
          )}
        >
          <div className="min-w-0 flex-1 py-0.5">{content}</div>
          {/* The text wraps the same once the review is over. */}
          {!mayReview && <span className="size-7 shrink-0" />}
          {mayReview && (
            <IconButton
              label={`Comment on “${quote.slice(0, 50)}”`}
              title="Comment"
              className="pointer-fine:opacity-0 focus-visible:opacity-100 group-hover:opacity-100"
              onClick={() => setDraft(keyOf(fresh), drafts[keyOf(fresh)] ?? "")}
            >
              <MessageSquarePlus />
            </IconButton>
          )}
        </div>
        {here.map(view)}
      </div>
    );
  }

  return (
    <>
      {outdated.length > 0 && (
        <section aria-label="Threads on passages that have changed" className="mb-4 border-b pb-3">
          <h2 className="font-semibold text-muted text-xs">Open threads on passages that have changed</h2>
          {outdated.map((thread) => (
            <div key={keyOf(thread)} className="mt-2">
              <blockquote className="border-l-2 pl-3 text-muted">
                <Markdown text={thread.quote} />
              </blockquote>
              {view(thread)}
            </div>
          ))}
        </section>
      )}
      {passageAt(0, <h2 className="wrap-anywhere font-semibold text-lg leading-6">{document.title}</h2>)}
      {document.blocks.map((block, index) => passageAt(index + 1, <Markdown text={block} />))}
      <h2 className="mt-4 mb-1 font-semibold text-[1.1em]">Steps</h2>
      {document.steps.map((step, index) => passageAt(firstStep + index, <Markdown text={`${index + 1}. ${step}`} />))}
      {mayReview && threads.length === 0 && (
        <p className="mt-4 text-muted text-xs">
          Comment with the button beside any passage. Approval adds the steps to the todo list and starts the work.
        </p>
      )}
    </>
  );
}
