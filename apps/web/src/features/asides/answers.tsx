import { ChevronLeft, ChevronRight, EyeOff, LoaderCircle, Square, X } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../../ui/button.tsx";
import { useDetails } from "../conversation/details.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { ScriptedBadge } from "../transcript/row-view.tsx";
import { AnswerActions } from "./answer-actions.tsx";
import { closeAnswer } from "./ask.ts";
import type { Asked } from "./store.ts";

/** One answer at a time. A new question comes to the front, and the earlier ones stay behind it until closed. */
export function Answers({ all }: { all: Asked[] }) {
  const conversationId = useDetails().id;
  const newest = all.at(-1);
  const [chosen, setChosen] = useState<{ id?: string; newestId?: string }>({});
  const shown = all.find(({ id }) => id === chosen.id && newest?.id === chosen.newestId) ?? newest;
  if (!shown) return null;
  const { aside, answer, writing } = shown;
  const index = all.indexOf(shown);
  const turn = (by: number) => setChosen({ id: all.at((index + by) % all.length)?.id, newestId: newest?.id });
  const title = aside.kind === "btw" ? "Side question" : "Handoff";

  function close() {
    if (shown) closeAnswer(conversationId, shown);
    document.querySelector<HTMLElement>("textarea[role=combobox]")?.focus();
  }

  return (
    <section aria-label={title} className="mb-2 rounded-lg border bg-surface">
      <div className="flex h-9 items-center gap-2 border-b pr-1 pl-3">
        <h2 className="shrink-0 font-semibold">{title}</h2>
        <p title={aside.text} className="min-w-0 flex-1 truncate text-muted">
          {aside.text}
        </p>
        {answer.scripted && <ScriptedBadge />}
        {/* Not among the actions, where Share could take its place under a click. */}
        {writing && (
          <IconButton label="Stop the answer" onClick={shown.stop}>
            <Square className="size-3" />
          </IconButton>
        )}
        {all.length > 1 && (
          <div className="flex shrink-0 items-center text-muted text-xs">
            <IconButton label="Earlier answer" onClick={() => turn(-1)}>
              <ChevronLeft />
            </IconButton>
            {index + 1} of {all.length}
            <IconButton label="Later answer" onClick={() => turn(1)}>
              <ChevronRight />
            </IconButton>
          </div>
        )}
        <IconButton label="Close the answer" onClick={close}>
          <X className="size-3.5" />
        </IconButton>
      </div>
      <div
        key={shown.id}
        aria-live="polite"
        aria-busy={writing}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard
        tabIndex={0}
        className="max-h-[35dvh] overflow-y-auto border-b px-3 py-2 leading-6 -outline-offset-2 empty:hidden"
      >
        {answer.text && <Markdown text={answer.text} />}
      </div>
      {answer.caveats.length > 0 && <p className="px-3 pt-2 text-warning text-xs">{answer.caveats.join(" ")}</p>}
      <div className="flex flex-wrap items-center gap-1 p-1.5">
        {writing ? (
          <p className="flex h-7 items-center gap-1.5 px-2 text-muted text-xs">
            <LoaderCircle aria-hidden className="size-3 motion-safe:animate-spin" /> Answering…
          </p>
        ) : (
          <AnswerActions asked={shown} close={close} />
        )}
        <p className="ml-auto flex items-center gap-1 px-1.5 text-muted text-xs">
          <EyeOff className="size-3" /> Only you see this
        </p>
      </div>
    </section>
  );
}
