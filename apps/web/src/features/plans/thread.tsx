import type { Thread } from "@wheelhouse/core/plans/stored";
import { Check } from "lucide-react";
import { useEffect, useRef } from "react";
import { ActionButton } from "../../ui/action.tsx";
import { Avatar } from "../../ui/avatar.tsx";
import { Button } from "../../ui/button.tsx";
import { formatMoment } from "../../ui/dates.ts";
import { TextAreaField } from "../../ui/field.tsx";
import { Form } from "../../ui/form.tsx";
import { useTRPCClient } from "../api/client.tsx";
import { useDetails } from "../conversation/details.ts";
import { useReading } from "./reading.ts";

export const keyOf = ({ revision, passage }: Thread): string => `${revision}:${passage}`;

export function ThreadView({ thread, label, mayReview }: { thread: Thread; label: string; mayReview: boolean }) {
  const client = useTRPCClient();
  const { drafts, setDraft } = useReading();
  const { revision, passage, resolved, comments } = thread;
  const place = { conversationId: useDetails().id, revision, passage };
  const draft = mayReview ? drafts[keyOf(thread)] : undefined;
  const type = (text: string | undefined) => setDraft(keyOf(thread), text);

  const onArrival = useRef<() => void>(undefined);
  useEffect(() => onArrival.current?.(), [comments.length]);
  const root = useRef<HTMLElement>(null);
  function close() {
    root.current?.focus();
    type(undefined);
  }
  async function post(text: string) {
    // The form stays until the comment shows, or a new thread would vanish between the two.
    const arrival = new Promise<void>((resolve) => {
      onArrival.current = resolve;
    });
    await Promise.all([client.plan.comment.mutate({ ...place, text }), arrival]);
    close();
  }

  const contents = (
    <section
      ref={root}
      aria-label={label}
      tabIndex={-1}
      className="my-1.5 max-w-xl space-y-2 rounded-lg border bg-surface p-2.5 sm:ml-4"
    >
      {comments.map(({ id, author, text, at }) => (
        <div key={id} className="flex gap-2 leading-5">
          <Avatar name={author.name} size="sm" />
          <div className="min-w-0">
            <span className="font-semibold">{author.name}</span>{" "}
            <span className="text-muted text-xs">{formatMoment(at)}</span>
            <p className="wrap-anywhere whitespace-pre-wrap">{text}</p>
          </div>
        </div>
      ))}
      {draft !== undefined && (
        <CommentForm
          label={comments.length > 0 ? "Reply" : "Comment"}
          text={draft}
          type={type}
          post={() => post(draft)}
          close={close}
        />
      )}
      {mayReview && draft === undefined && (
        <div className="-mb-1 flex gap-1 pl-5">
          <Button size="sm" variant="ghost" onClick={() => type("")}>
            Reply
          </Button>
          <ActionButton
            size="sm"
            variant="ghost"
            action={() => client.plan.resolve.mutate({ ...place, resolved: !resolved })}
          >
            {resolved ? "Reopen" : "Resolve"}
          </ActionButton>
        </div>
      )}
    </section>
  );
  if (!resolved || draft !== undefined) return contents;
  return (
    <details>
      <summary className="flex w-fit items-center gap-1 rounded py-1 text-muted text-xs hover:text-ink sm:ml-4">
        <Check className="size-3.5" /> Resolved thread ·{" "}
        {comments.length === 1 ? "1 comment" : `${comments.length} comments`}
      </summary>
      {contents}
    </details>
  );
}

type FormProps = { label: string; text: string; type(text: string): void; post(): Promise<void>; close(): void };

function CommentForm({ label, text, type, post, close }: FormProps) {
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    // A draft that comes back with its tab does not take the focus.
    if (field.current?.value) return;
    field.current?.focus();
    field.current?.form?.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <Form submit="Post" action={post} beside={<Button onClick={close}>Cancel</Button>}>
      <TextAreaField
        ref={field}
        label={label}
        rows={2}
        value={text}
        placeholder="Ctrl+Enter or ⌘+Enter posts"
        onChange={({ target }) => type(target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Escape" || text) return;
          event.preventDefault();
          close();
        }}
      />
    </Form>
  );
}
