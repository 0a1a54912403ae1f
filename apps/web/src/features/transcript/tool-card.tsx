import type { ToolResult } from "@wheelhouse/core/conversation/entry";
import type { ToolCall } from "@wheelhouse/core/models/types";
import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import { memo } from "react";
import { useDetails } from "../conversation/details.ts";
import { useLive } from "../conversation/live.tsx";
import { runStream } from "../conversation/live-store.ts";
import { Attachments, blobUrl } from "./attachments.tsx";
import { Diff, DiffSize } from "./diff.tsx";
import { Chevron, useFold } from "./fold.tsx";
import { Output, Verbatim } from "./output.tsx";
import type { Progress } from "./rows.ts";
import { summarise } from "./tool-summary.ts";

type Props = { id: string; call: ToolCall; result?: ToolResult; progress?: Progress };

/** How many characters of verb and subject a card's heading holds on a phone, and in the full column. */
const fits = { narrow: 32, wide: 80 };

export const ToolCard = memo(function ToolCard({ id, call, result, progress }: Props) {
  const { Icon, verb, subject } = summarise(call);
  const output = useLive((live) => {
    const stream = progress === "running" ? runStream(live) : null;
    return stream?.stream === call.id ? stream.output?.text : undefined;
  });
  const [open, toggle] = useFold(id, Boolean(output || result?.diff || result?.images || result?.failed));
  const length = subject.includes("\n") ? Infinity : verb.length + subject.length;
  return (
    <div className="@container overflow-hidden rounded-md border border-line bg-surface text-xs">
      <button
        type="button"
        aria-expanded={open}
        onClick={toggle}
        className="flex h-8 w-full items-center gap-2 px-2.5 text-left -outline-offset-2 hover:bg-hover"
      >
        <Icon
          aria-hidden
          className={clsx("size-3.5 shrink-0", result?.failed && !result.stopped ? "text-danger" : "text-muted")}
        />
        <span className="max-w-1/2 shrink-0 truncate font-medium">{verb}</span>{" "}
        <span className="min-w-0 flex-1 truncate font-mono text-muted">{subject.slice(0, 300)}</span>{" "}
        <Status call={call} result={result} progress={progress} />
        <Chevron open={open} />
      </button>
      {open && (
        <div className="divide-y divide-line border-line border-t empty:hidden">
          {length > fits.narrow && subject && !result?.diff && (
            <div className={clsx(length <= fits.wide && "@3xl:hidden")}>
              <Verbatim text={subject} />
            </div>
          )}
          {result ? <Result result={result} /> : output && <Output text={output} tail />}
        </div>
      )}
    </div>
  );
});

function Status({ call, result, progress }: Omit<Props, "id">) {
  const awaitsApproval = useLive(({ state }) => {
    const wait = state?.run?.wait;
    return wait?.type === "approval" && wait.callId === call.id && !wait.decision;
  });
  if (result?.stopped) return <span className="text-muted">Stopped</span>;
  if (result?.failed) return <span className="text-danger">Failed</span>;
  if (result) return result.diff && <DiffSize diff={result.diff} />;
  if (!progress) return <span className="text-warning">Interrupted</span>;
  if (progress === "next") return <span className="text-muted">Waiting</span>;
  if (awaitsApproval) return <span className="text-warning">Needs approval</span>;
  return (
    <span className="flex items-center gap-1.5 text-muted">
      <LoaderCircle aria-hidden className="size-3 motion-safe:animate-spin" />
      Running
    </span>
  );
}

function Result({ result: { text, diff, images, fullText, failed } }: { result: ToolResult }) {
  const { space } = useDetails();
  return (
    <>
      {diff ? <Diff diff={diff} /> : <Output text={text || "No output."} tail={failed} />}
      {images && (
        <div className="px-3 py-1">
          <Attachments items={images} />
        </div>
      )}
      {fullText && (
        <a
          href={blobUrl(space.id, fullText)}
          target="_blank"
          rel="noreferrer"
          className="block px-3 py-1.5 text-accent underline -outline-offset-2"
        >
          Open the full output
        </a>
      )}
    </>
  );
}
