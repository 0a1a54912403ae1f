import { Check, CircleAlert, EyeOff, LoaderCircle, X } from "lucide-react";
import type { ReactNode } from "react";
import { useStore } from "zustand";
import { Badge } from "../../ui/badge.tsx";
import { Button, IconButton } from "../../ui/button.tsx";
import { Markdown } from "../markdown/markdown.tsx";
import { Preformatted } from "../markdown/preformatted.tsx";
import { type Notice as Shown, useDesk } from "./desk.ts";

type Actions = { sendAsText(): void; focus(): void };

/** What became of this person's latest line. Nobody else sees it. */
export function Notice(actions: Actions) {
  const desk = useDesk();
  const shown = useStore(desk.notice, (state) => state.shown);
  const dismiss = () => {
    desk.show(null);
    actions.focus();
  };
  return (
    <div aria-live="polite">
      {shown && (
        <div className="relative mb-2 rounded-lg border bg-surface">
          <IconButton label="Dismiss" className="absolute top-1 right-1" onClick={dismiss}>
            <X className="size-3.5" />
          </IconButton>
          {shown.type === "done" && (
            <p className="wrap-anywhere flex gap-2 py-2 pr-10 pl-3">
              <Check className="mt-0.5 text-success" /> {shown.text}
            </p>
          )}
          {shown.type === "running" && (
            <p className="wrap-anywhere flex gap-2 py-2 pr-10 pl-3 text-muted">
              <LoaderCircle className="mt-0.5 motion-safe:animate-spin" /> {shown.text}
            </p>
          )}
          {shown.type === "output" && <Output {...shown} />}
          {shown.type === "report" && <Report {...shown} />}
          {shown.type === "error" && <Problem {...shown} {...actions} />}
        </div>
      )}
    </div>
  );
}

function Answer({ title, badges, children }: { title: string; badges?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <div className="flex h-9 items-center gap-2 border-b pr-10 pl-3">
        <h2 className="truncate font-semibold">{title}</h2>
        {badges}
        <p className="ml-1 flex shrink-0 items-center gap-1 text-muted text-xs">
          <EyeOff className="size-3" /> <span className={badges ? "max-sm:sr-only" : ""}>Only you see this</span>
        </p>
      </div>
      {children}
    </section>
  );
}

function Report({ title, markdown }: Shown & { type: "report" }) {
  return (
    <Answer title={title}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard */}
      <div tabIndex={0} className="max-h-[45dvh] overflow-y-auto px-3 py-2 leading-6 -outline-offset-2">
        <Markdown text={markdown} />
      </div>
    </Answer>
  );
}

function Output({ title, label, text, exitCode, notes = [] }: Shown & { type: "output" }) {
  const badges = (
    <>
      <Badge tone={label === "sandbox" ? "neutral" : "warning"}>{label}</Badge>
      <Badge tone={exitCode === 0 ? "neutral" : "danger"}>exit code {exitCode}</Badge>
    </>
  );
  return (
    <Answer title={title} badges={badges}>
      <Preformatted className="max-h-[45dvh] px-3 py-2">{text || "(no output)"}</Preformatted>
      {notes.length > 0 && <p className="border-t px-3 py-1.5 text-muted text-xs">{notes.join(" ")}</p>}
    </Answer>
  );
}

function Problem({ message, suggestions = [], canSendAsText, sendAsText, focus }: Shown & { type: "error" } & Actions) {
  const { draft, show } = useDesk();
  function correctTo(name: string) {
    draft.setState(({ text }) => ({ text: text.replace(/^\s*[/／]\S*/, () => `/${name}`) }));
    show(null);
    focus();
  }
  return (
    <div className="flex gap-2 py-2 pr-10 pl-3">
      <CircleAlert className="mt-0.5 text-danger" />
      <div className="min-w-0">
        <p role="alert" className="wrap-anywhere">
          {message}
        </p>
        <div className="mt-2 flex flex-wrap gap-1.5 empty:hidden">
          {suggestions.map((name) => (
            <Button key={name} size="sm" onClick={() => correctTo(name)}>
              /{name}
            </Button>
          ))}
          {canSendAsText && (
            <Button size="sm" onClick={sendAsText}>
              Send as text
            </Button>
          )}
        </div>
      </div>
    </div>
  );
}
