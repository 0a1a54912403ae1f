import clsx from "clsx";
import { CircleAlert, CircleStop, Compass, Cpu, ImageOff, Info, type LucideIcon } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { Divider } from "../context/divider.tsx";
import { Fold } from "./fold.tsx";
import { Output } from "./output.tsx";
import type { EventBody } from "./rows.ts";

const ReceiptCard = lazy(async () => ({ default: (await import("../goals/receipt-card.tsx")).ReceiptCard }));

export function Line({ icon: Icon, failed, children }: { icon: LucideIcon; failed?: boolean; children: ReactNode }) {
  return (
    <div className={clsx("flex gap-3 py-1 text-xs leading-6", failed ? "text-danger" : "text-muted")}>
      <span className="flex h-6 w-7 shrink-0 items-center justify-center">
        <Icon aria-hidden className="size-3.5" />
      </span>
      <div className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap">{children}</div>
    </div>
  );
}

/** An entry that nobody speaks. */
export function EventLine({ id, seq, event }: { id: string; seq: number; event: EventBody }): ReactNode {
  switch (event.type) {
    case "note":
      return (
        <Line icon={event.failed ? CircleAlert : Info} failed={event.failed}>
          <Fold id={id} label={<span className={clsx(event.failed && "text-danger")}>{event.title}</span>}>
            <Output text={event.text} />
          </Fold>
        </Line>
      );
    case "model":
      return <Line icon={Cpu}>{`${event.by.name} switched the model to ${event.model}.`}</Line>;
    case "images-refused": {
      const names = event.images.map(({ name }) => name).join(", ");
      return <Line icon={ImageOff}>{`The model refused ${names} and gets a note instead. ${event.reason}`}</Line>;
    }
    case "end":
      return event.outcome === "failed" ? (
        <Line icon={CircleAlert} failed>{`The run failed. ${event.reason ?? ""}`}</Line>
      ) : (
        <Line icon={CircleStop}>{event.reason ?? "Stopped."}</Line>
      );
    case "mode":
      return (
        <Line
          icon={Compass}
        >{`${event.by.name} ${event.mode ? `turned ${event.mode} mode on` : "went back to the ordinary mode"}.`}</Line>
      );
    case "clear":
    case "compaction":
    case "shake":
    case "revert":
      return <Divider id={id} seq={seq} event={event} />;
    case "receipt":
      return (
        <Suspense>
          <ReceiptCard id={id} receipt={event} />
        </Suspense>
      );
    case "briefing":
    case "standing":
    case "files-before":
      return null;
  }
}
