import { PanelLeft } from "lucide-react";
import { IconButton } from "../../ui/button.tsx";
import { createStore } from "../../ui/store.ts";
import { useUnread } from "../inbox/marks.tsx";

export const drawerOpen = createStore(false);

/** Opens the left column on a screen too narrow to show it. Every page's header starts with it. */
export function NavigationButton() {
  const unread = useUnread();
  return (
    <IconButton
      label="Open navigation"
      aria-description={unread ? `${unread} in the inbox` : undefined}
      className="relative md:hidden"
      onClick={() => drawerOpen.set(true)}
    >
      <PanelLeft />
      {Boolean(unread) && <span className="absolute top-0.5 right-0.5 size-2 rounded-full bg-accent" />}
    </IconButton>
  );
}
