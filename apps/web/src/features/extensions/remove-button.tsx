import { ActionButton } from "../../ui/action.tsx";
import { confirm } from "../../ui/dialog.tsx";

type Props = { name: string; consequence: string; remove(): Promise<unknown> };

export function RemoveButton({ name, consequence, remove }: Props) {
  async function ask() {
    if (await confirm({ title: `Remove ${name}?`, text: consequence, action: "Remove" })) await remove();
  }
  return (
    <ActionButton size="sm" aria-label={`Remove ${name}`} action={ask}>
      Remove
    </ActionButton>
  );
}
