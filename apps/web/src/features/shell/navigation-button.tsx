import { PanelLeft } from "lucide-react";
import { IconButton } from "../../ui/button.tsx";
import { createStore } from "../../ui/store.ts";

export const drawerOpen = createStore(false);

/** Opens the left column on a screen too narrow to show it. Every page's header starts with it. */
export function NavigationButton() {
  return (
    <IconButton label="Open navigation" className="md:hidden" onClick={() => drawerOpen.set(true)}>
      <PanelLeft />
    </IconButton>
  );
}
