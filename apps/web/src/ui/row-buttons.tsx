import { Plus } from "lucide-react";
import type { ComponentProps } from "react";
import { ActionButton } from "./action.tsx";
import { Button } from "./button.tsx";
import { confirm } from "./dialog.tsx";

/** Goes below the list that it adds to. */
export const AddButton = ({ children, ...props }: ComponentProps<typeof Button>) => (
  <Button className="self-start" {...props}>
    <Plus /> {children}
  </Button>
);

/** `name` tells a screen reader which of the rows it belongs to. */
export const RowButton = ({ verb, name, onClick }: { verb: string; name: string; onClick(): void }) => (
  <Button size="sm" aria-label={`${verb} ${name}`} onClick={onClick}>
    {verb}
  </Button>
);

type RemoveProps = { verb?: string; name: string; consequence: string; remove(): Promise<unknown> };

/** Asks before it removes. */
export function RemoveButton({ verb = "Remove", name, consequence, remove }: RemoveProps) {
  async function ask() {
    if (await confirm({ title: `${verb} ${name}?`, text: consequence, action: verb })) await remove();
  }
  return (
    <ActionButton size="sm" aria-label={`${verb} ${name}`} action={ask}>
      {verb}
    </ActionButton>
  );
}
