import { Check, CircleAlert, EyeOff, X } from "lucide-react";
import { useStore } from "zustand";
import { Button, IconButton } from "../../ui/button.tsx";
import { Markdown } from "../markdown/markdown.tsx";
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
          {shown.type === "report" && <Report {...shown} />}
          {shown.type === "error" && <Problem {...shown} {...actions} />}
        </div>
      )}
    </div>
  );
}

function Report({ title, markdown }: Shown & { type: "report" }) {
  return (
    <section aria-label={title}>
      <div className="flex h-9 items-center gap-3 border-b pr-10 pl-3">
        <h2 className="truncate font-semibold">{title}</h2>
        <p className="flex shrink-0 items-center gap-1 text-muted text-xs">
          <EyeOff className="size-3" /> Only you see this
        </p>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard */}
      <div tabIndex={0} className="max-h-[45dvh] overflow-y-auto px-3 py-2 leading-6 -outline-offset-2">
        <Markdown text={markdown} />
      </div>
    </section>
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
