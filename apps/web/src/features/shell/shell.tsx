import { Dialog, DialogDismiss } from "@ariakit/react";
import { X } from "lucide-react";
import { usePathname } from "next/navigation";
import { Suspense, useEffect } from "react";
import { buttonClass, IconButton } from "../../ui/button.tsx";
import { backdrop } from "../../ui/dialog.tsx";
import { Loading } from "../../ui/states.tsx";
import { useChanges } from "../api/changes.ts";
import { useBrowserNotifications } from "../inbox/browser-notifications.ts";
import { SearchPalette } from "../search/search.tsx";
import { LeftColumn } from "./left-column.tsx";
import { drawerOpen } from "./navigation-button.tsx";
import { pageAt } from "./routes.tsx";

const closeDrawer = () => drawerOpen.set(false);

export function Shell() {
  const path = usePathname();
  useChanges();
  useBrowserNotifications();
  // Going anywhere closes the drawer.
  useEffect(closeDrawer, [path]);
  return (
    <div className="flex h-dvh overflow-hidden">
      <a href="#main" className={`${buttonClass()} fixed top-2 left-2 z-50 not-focus:sr-only`}>
        Skip to content
      </a>
      <div className="w-64 shrink-0 border-r bg-surface max-md:hidden">
        <LeftColumn />
      </div>
      <Dialog
        aria-label="Navigation"
        open={drawerOpen.useValue()}
        onClose={closeDrawer}
        unmountOnHide
        backdrop={backdrop}
        className="fixed inset-y-0 left-0 z-40 w-72 max-w-[85vw] bg-surface shadow-pop outline-none"
      >
        <LeftColumn />
        <DialogDismiss render={<IconButton label="Close navigation" className="absolute top-2.5 right-2" />}>
          <X />
        </DialogDismiss>
      </Dialog>
      <SearchPalette />
      <main id="main" tabIndex={-1} className="flex min-w-0 flex-1 flex-col outline-none">
        <Suspense fallback={<Loading />}>{pageAt(path)}</Suspense>
      </main>
    </div>
  );
}
