import { useEffect } from "react";
import { Dialog } from "../../ui/dialog.tsx";
import { createStore } from "../../ui/store.ts";
import { Sheet } from "./sheet.tsx";

const isOpen = createStore(false);

export const showShortcuts = (): void => isOpen.set(true);

function onKeyDown({ key, target, metaKey, defaultPrevented }: KeyboardEvent) {
  if (key !== "?" || metaKey || defaultPrevented) return;
  if (target instanceof Element && target.closest(":read-write, select, [role=dialog], [role=menu]")) return;
  showShortcuts();
}

export function Shortcuts() {
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  return (
    <Dialog title="Keyboard shortcuts" wide open={isOpen.useValue()} onClose={() => isOpen.set(false)}>
      <Sheet />
    </Dialog>
  );
}
