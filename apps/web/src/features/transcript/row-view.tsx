import clsx from "clsx";
import type { ReactNode } from "react";
import { Avatar } from "../../ui/avatar.tsx";
import { Badge } from "../../ui/badge.tsx";
import { PlanCard } from "../plans/plan-card.tsx";
import { EventLine } from "./event.tsx";
import { MessageText } from "./message.tsx";
import { ReplyText } from "./reply.tsx";
import { RowActions } from "./row-actions.tsx";
import type { Row } from "./rows.ts";
import { ToolCard } from "./tool-card.tsx";

/** The transcript, its banners and the composer share one column. */
export const column = "mx-auto w-full max-w-4xl px-3 sm:px-5";

export const ScriptedBadge = () => (
  <Badge tone="warning" title="The demo's model follows a script. It is not an AI.">
    scripted
  </Badge>
);

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function Time({ at }: { at: number }) {
  const date = new Date(at);
  const isToday = date.toDateString() === new Date().toDateString();
  return (
    <time dateTime={date.toISOString()} title={calendar.format(date)} className="shrink-0 text-muted text-xs">
      {(isToday ? clock : calendar).format(date)}
    </time>
  );
}

function contentOf(row: Row): ReactNode {
  switch (row.type) {
    case "message":
      return <MessageText id={row.key} message={row.message} pending={row.pending} />;
    case "reply":
      return <ReplyText id={row.key} reply={row.reply} />;
    case "tool":
      if (row.call.tool === "submit_plan" && row.result && !row.result.failed) return <PlanCard call={row.call} />;
      return <ToolCard id={row.key} call={row.call} result={row.result} progress={row.progress} />;
    case "event":
      return <EventLine id={row.key} seq={row.seq} event={row.event} />;
  }
}

export function RowView({ row }: { row: Row }) {
  const { speaker, continues, at } = row;
  if (!speaker) return <div className={clsx(column, "pt-2")}>{contentOf(row)}</div>;
  return (
    <article
      aria-label={speaker.name}
      className={clsx(column, "group/row relative flex gap-3", continues ? "pt-1.5" : "pt-4")}
    >
      <div className="w-7 shrink-0 pt-0.5">{!continues && <Avatar name={speaker.name} agent={speaker.agent} />}</div>
      <div className="min-w-0 flex-1 leading-6">
        {!continues && (
          <div className="flex h-5 items-center gap-2">
            <span className="truncate font-semibold">{speaker.name}</span>
            {speaker.scripted && <ScriptedBadge />}
            {at && <Time at={at} />}
          </div>
        )}
        <div className={clsx(row.type === "tool" && (continues ? "max-sm:-ml-10" : "pt-1"))}>{contentOf(row)}</div>
      </div>
      {row.seq !== undefined && <RowActions row={row} seq={row.seq} />}
    </article>
  );
}
