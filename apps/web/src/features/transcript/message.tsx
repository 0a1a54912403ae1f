import { findMentions } from "@wheelhouse/commands";
import type { Message } from "@wheelhouse/core/conversation/entry";
import clsx from "clsx";
import { Brain, Clock, CloudOff } from "lucide-react";
import { memo } from "react";
import { useConnected } from "../api/client.tsx";
import { useMe } from "../api/me.ts";
import { useDetails } from "../conversation/details.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { Attachments } from "./attachments.tsx";
import { Fold, useFold } from "./fold.tsx";

type Props = { id: string; message: Message; pending?: "queued" | "sending"; passedOn?: boolean };

const foldAfter = 4000;
const asTyped = "whitespace-pre-wrap wrap-anywhere";
const remark = "flex items-center gap-1 text-muted text-xs leading-5";

export const MessageText = memo(function MessageText({ id, message, pending, passedOn }: Props) {
  const { text, expansion, attachments, ultrathink } = message;
  return (
    <>
      {passedOn ? <PassedOn text={text} /> : <Typed id={id} message={message} pending={pending} />}
      {expansion !== undefined && (
        <Fold id={id} label="Expanded prompt">
          <p className={asTyped}>{expansion}</p>
        </Fold>
      )}
      {attachments && attachments.length > 0 && <Attachments items={attachments} />}
      {ultrathink && (
        <p className={remark}>
          <Brain aria-hidden className="size-3" /> Highest reasoning effort
        </p>
      )}
      {pending === "queued" && (
        <p className={remark}>
          <Clock aria-hidden className="size-3" /> Queued{message.to && ` for ${message.to.name}’s next step`}
        </p>
      )}
      {pending === "sending" && <Waiting />}
    </>
  );
});

/** Its first paragraph is not the model's: it is the question as typed, or whom a handoff is for. */
function PassedOn({ text }: { text: string }) {
  const opening = text.slice(0, text.indexOf("\n\n") + 1);
  return (
    <>
      <p className={asTyped}>
        <WithMentions text={opening} />
      </p>
      <Markdown text={text.slice(opening.length)} className="mt-1 border-l-2 pl-3" />
    </>
  );
}

function Typed({ id, message: { text, expansion }, pending }: Props) {
  const [whole, toggle] = useFold(`${id}:whole`);
  return (
    <>
      <p className={clsx(asTyped, pending && "text-muted", expansion !== undefined && "font-mono text-[0.92em]")}>
        <WithMentions text={whole ? text : text.slice(0, foldAfter)} />
      </p>
      {text.length > foldAfter && (
        <button type="button" aria-expanded={whole} onClick={toggle} className="min-h-6 text-accent text-xs">
          {whole ? "Show less" : `Show all ${text.length.toLocaleString()} characters`}
        </button>
      )}
    </>
  );
}

function Waiting() {
  if (useConnected()) return <span className="sr-only">Sending</span>;
  return (
    <p className={remark}>
      <CloudOff aria-hidden className="size-3" /> Waiting to send
    </p>
  );
}

function WithMentions({ text }: { text: string }) {
  const { agents, people } = useDetails();
  const me = useMe();
  const known = [...agents.map(({ name }) => name), ...people.map(({ handle }) => handle)];
  const names = findMentions(text).filter((name) => known.some((each) => each.toLowerCase() === name.toLowerCase()));
  if (names.length === 0) return text;
  // A dot is the only character of a name that means something in a pattern.
  const choice = names
    .sort((a, b) => b.length - a.length)
    .join("|")
    .replaceAll(".", "\\.");
  return text.split(new RegExp(`(?<!\\w)(@(?:${choice}))(?![\\w/])`)).map((piece, index) => {
    if (index % 2 === 0) return piece;
    const isMe = piece.slice(1).toLowerCase() === me.handle.toLowerCase();
    return (
      <mark
        key={index}
        className={clsx("rounded px-0.5 font-medium text-ink", isMe ? "bg-warning/25" : "bg-accent/15")}
      >
        {piece}
      </mark>
    );
  });
}
