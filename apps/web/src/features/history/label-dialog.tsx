import type { OutlineRow } from "@wheelhouse/core/history/outline";
import { Dialog } from "../../ui/dialog.tsx";
import { Field } from "../../ui/field.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { useTRPCClient } from "../api/client.tsx";
import { useDetails } from "../conversation/details.ts";

export function LabelDialog({ row, onClose }: { row: OutlineRow; onClose(): void }) {
  const client = useTRPCClient();
  const { id } = useDetails();
  async function save({ text }: Values) {
    await client.history.label.mutate({ conversationId: id, seq: row.id, label: text("label").trim() || null });
    onClose();
  }
  return (
    <Dialog title="Label this place" onClose={onClose}>
      <Form submit="Save" action={save}>
        <Field
          label="Label"
          name="label"
          defaultValue={row.label}
          hint="Everyone sees it in the tree; agents do not. Leave it empty to remove it."
        />
      </Form>
    </Dialog>
  );
}
