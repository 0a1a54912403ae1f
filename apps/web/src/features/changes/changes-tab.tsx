import type { ChangedFile } from "@wheelhouse/core/changes/types";
import { Undo2 } from "lucide-react";
import { ActionButton } from "../../ui/action.tsx";
import { confirm } from "../../ui/dialog.tsx";
import { useTRPCClient } from "../api/client.tsx";
import { useHasRole } from "../api/me.ts";
import { useDetails } from "../conversation/details.ts";
import { useLive } from "../conversation/live.tsx";
import { BranchActions, BranchStatus } from "./branch-actions.tsx";
import { ChangesView } from "./changes-view.tsx";

export function ChangesTab() {
  const { id, archived } = useDetails();
  const mayAct = useHasRole("member") && !archived;
  const isPlanning = useLive(({ state }) => state?.mode === "plan");
  const isRunning = useLive(({ state }) => Boolean(state?.run));
  const mayWrite = mayAct && !isPlanning;
  return (
    <ChangesView
      conversationId={id}
      comments={mayAct}
      actions={(changes) => (
        <>
          {mayWrite && <BranchActions changes={changes} disabled={isRunning} />}
          <BranchStatus changes={changes}>
            {mayAct && isPlanning && "Nothing is written in plan mode. Leave it to commit or push."}
            {mayWrite && isRunning && "Commit and push once the agent has finished."}
          </BranchStatus>
        </>
      )}
      fileActions={(file) => mayWrite && <RevertButton file={file} disabled={isRunning} />}
    />
  );
}

function RevertButton({ file: { path, oldPath, status }, disabled }: { file: ChangedFile; disabled: boolean }) {
  const client = useTRPCClient();
  const { id: conversationId } = useDetails();
  async function revert() {
    const effect =
      status === "added" ? "The base has no such file, so it is deleted." : "It goes back to how the base has it.";
    const text = `${effect} What is not committed in it is lost.`;
    if (await confirm({ title: `Revert ${path}?`, text, action: "Revert" })) {
      await client.checkout.revert.mutate({ conversationId, path, oldPath });
    }
  }
  return (
    <ActionButton size="sm" variant="ghost" disabled={disabled} action={revert}>
      <Undo2 className="size-3.5" /> Revert file
    </ActionButton>
  );
}
