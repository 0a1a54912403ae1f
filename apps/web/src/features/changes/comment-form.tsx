import { useEffect, useRef } from "react";
import { Button } from "../../ui/button.tsx";
import { TextAreaField } from "../../ui/field.tsx";
import { Form } from "../../ui/form.tsx";
import { useTRPCClient } from "../api/client.tsx";
import { sendOnEnter } from "../composer/ime.ts";
import { useDetails } from "../conversation/details.ts";
import { newKey } from "../conversation/requests.ts";
import type { PickedLine } from "./file-diff.tsx";

/** It stands below the diff, so that what was typed outlasts scrolling, another file and the agent's next edit. */
export function CommentForm({ picked, onClose }: { picked: PickedLine; onClose(): void }) {
  const client = useTRPCClient();
  const { id: conversationId } = useDetails();
  const key = useRef(newKey()).current;
  const field = useRef<HTMLTextAreaElement>(null);
  const opener = useRef<Element>(null);
  // Each pick hands the focus over again.
  useEffect(() => {
    if (document.activeElement !== field.current) opener.current = document.activeElement;
    field.current?.focus();
  }, [picked]);

  function close() {
    if (opener.current instanceof HTMLElement) opener.current.focus({ preventScroll: true });
    onClose();
  }

  return (
    <div className="shrink-0 border-t bg-surface p-3 [&>form]:gap-2">
      <Form
        submit="Send comment"
        done="The comment is in the chat."
        action={({ text }) =>
          client.checkout.comment.mutate({ conversationId, key, ...picked, text: text("text") }).then(close)
        }
        beside={<Button onClick={close}>Cancel</Button>}
      >
        <TextAreaField
          ref={field}
          name="text"
          rows={2}
          required
          label={`Comment on ${picked.path}, ${picked.removed ? "removed line" : "line"} ${picked.line}`}
          hint={<code className="block truncate">{picked.code}</code>}
          onKeyDown={(event) => {
            if (event.key !== "Escape") return sendOnEnter(event);
            event.stopPropagation();
            if (!event.currentTarget.value) close();
          }}
        />
      </Form>
    </div>
  );
}
