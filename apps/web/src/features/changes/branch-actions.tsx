import type { Update } from "@wheelhouse/core/changes/requests";
import { ArrowDownToLine, ExternalLink, GitBranch } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ActionButton } from "../../ui/action.tsx";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { TextAreaField } from "../../ui/field.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { toast } from "../../ui/toast.tsx";
import { useTRPCClient } from "../api/client.tsx";
import { useDetails } from "../conversation/details.ts";
import { Preformatted } from "../markdown/preformatted.tsx";
import type { Changes } from "./use-changes.ts";

type Conflict = Update & { status: "conflict" };

export function BranchActions({ changes, disabled }: { changes: Changes; disabled: boolean }) {
  const { checkout } = useTRPCClient();
  const { id: conversationId } = useDetails();
  const { base, uncommitted, ahead, pushed, hasRemote } = changes;
  const [committing, setCommitting] = useState<"Commit" | "Commit and push">();
  const [conflict, setConflict] = useState<Conflict>();

  async function update() {
    const result = await checkout.update.mutate({ conversationId });
    if (result.status === "conflict") setConflict(result);
    else
      toast(result.status === "updated" ? `Updated from ${base.branch}.` : `There is nothing new on ${base.branch}.`);
  }

  const push = async () => toast(`Pushed to ${(await checkout.push.mutate({ conversationId })).branch}.`);
  const small = { size: "sm", disabled } as const;
  return (
    <>
      {hasRemote && (
        <ActionButton {...small} variant="ghost" aria-label={`Update from ${base.branch}`} action={update}>
          <ArrowDownToLine className="size-3.5" /> Update
        </ActionButton>
      )}
      {uncommitted && (
        <Button {...small} onClick={() => setCommitting("Commit")}>
          Commit…
        </Button>
      )}
      {hasRemote && (uncommitted || (ahead > 0 && !pushed)) && (
        <ActionButton
          {...small}
          variant="primary"
          action={uncommitted ? async () => setCommitting("Commit and push") : push}
        >
          {uncommitted ? "Push…" : "Push"}
        </ActionButton>
      )}
      {committing && (
        <CommitDialog
          title={committing}
          afterwards={committing === "Commit and push" ? push : undefined}
          onClose={() => setCommitting(undefined)}
        />
      )}
      {conflict && <ConflictDialog {...conflict} base={base.branch} onClose={() => setConflict(undefined)} />}
    </>
  );
}

function CommitDialog({
  title,
  afterwards,
  onClose,
}: {
  title: string;
  afterwards?(): Promise<void>;
  onClose(): void;
}) {
  const { checkout } = useTRPCClient();
  const details = useDetails();
  // If the push fails, the commit stands, and trying again only pushes.
  const [committed, setCommitted] = useState(false);
  async function action({ text }: Values) {
    if (!committed) await checkout.commit.mutate({ conversationId: details.id, message: text("message") });
    setCommitted(true);
    await afterwards?.();
    onClose();
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <Form submit={committed ? "Push" : title} action={action}>
        <TextAreaField
          label="Commit message"
          name="message"
          required
          readOnly={committed}
          defaultValue={details.title}
          hint={committed ? "This is committed." : "All uncommitted work goes into one commit, in your name."}
        />
      </Form>
    </Dialog>
  );
}

function ConflictDialog({ base, files, detail, onClose }: Conflict & { base: string; onClose(): void }) {
  return (
    <Dialog wide title={`This work conflicts with ${base}`} onClose={onClose}>
      <p className="text-muted wrap-anywhere">
        Nothing was changed. Revert these files, or have the agent change them as {base} did, and update again:{" "}
        <span className="text-ink">{files.slice(0, 50).join(", ")}</span>
      </p>
      <Preformatted className="rounded-md border bg-surface p-3">{detail}</Preformatted>
    </Dialog>
  );
}

/** A line of its own. Its children say why nothing can be written now. */
export function BranchStatus({ changes, children }: { changes: Changes; children: ReactNode }) {
  const { branch, base, commits, ahead, pushed, pullRequestUrl } = changes;
  return (
    <p className="flex min-h-6 w-full flex-wrap items-center gap-x-3 text-muted">
      <span className="flex min-w-0 items-center gap-1.5">
        <GitBranch className="size-3.5" /> <span className="truncate">{branch}</span>
      </span>
      <span title={commits.map(({ id, subject, author }) => `${id.slice(0, 7)} ${subject} (${author})`).join("\n")}>
        {ahead === 0 ? "No" : ahead} {ahead === 1 ? "commit" : "commits"} ahead of {base.branch}
        {pushed && ", pushed"}
      </span>
      {pullRequestUrl && (
        <a
          href={pullRequestUrl}
          target="_blank"
          rel="noreferrer"
          className="flex items-center gap-1 font-medium text-accent"
        >
          Open a pull request <ExternalLink className="size-3" />
        </a>
      )}
      <span className="ml-auto">{children}</span>
    </p>
  );
}
