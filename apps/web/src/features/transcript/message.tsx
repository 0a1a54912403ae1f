import { splitPassedOn } from "@wheelhouse/core/asides/passed-on";
import type { Message } from "@wheelhouse/core/conversation/entry";
import clsx from "clsx";
import { Brain, Clock, CloudOff } from "lucide-react";
import { memo } from "react";
import { useConnected } from "../api/client.tsx";
import { Markdown } from "../markdown/markdown.tsx";
import { Attachments } from "./attachments.tsx";
import { Fold, useFold } from "./fold.tsx";
import { TypedText } from "./typed-text.tsx";

type Props = { id: string; message: Message; pending?: "queued" | "sending" };

const foldAfter = 4000;
const remark = "flex items-center gap-1 text-muted text-xs leading-5";

export const MessageText = memo(function MessageText({ id, message, pending }: Props) {
  const { text, expansion, attachments, ultrathink, passedOn } = message;
  return (
    <>
      {passedOn ? <PassedOn text={text} /> : <Typed id={id} message={message} pending={pending} />}
      {expansion !== undefined && (
        <Fold id={id} label="Expanded prompt">
          <p className="wrap-anywhere whitespace-pre-wrap">{expansion}</p>
        </Fold>
      )}
      {attachments && attachments.length > 0 && <Attachments items={attachments} />}
      {ultrathink && message.to && (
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

function PassedOn({ text }: { text: string }) {
  const { opening, markdown } = splitPassedOn(text);
  return (
    <>
      <TypedText text={opening} />
      <Markdown text={markdown} className="mt-1 border-l-2 pl-3" />
    </>
  );
}

function Typed({ id, message: { text, expansion }, pending }: Props) {
  const [whole, toggle] = useFold(`${id}:whole`);
  return (
    <>
      <TypedText
        text={whole ? text : text.slice(0, foldAfter)}
        className={clsx(pending && "text-muted", expansion !== undefined && "font-mono text-[0.92em]")}
      />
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
