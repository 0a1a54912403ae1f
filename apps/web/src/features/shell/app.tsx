"use client";

import { useQuery } from "@tanstack/react-query";
import { usePathname } from "next/navigation";
import { useEffect, useState } from "react";
import { Confirmation } from "../../ui/dialog.tsx";
import { Toasts } from "../../ui/toast.tsx";
import { ApiProvider, useTRPC } from "../api/client.tsx";
import { MeContext } from "../api/me.ts";
import { Entrance } from "../auth/entrance.tsx";
import { InvitationPage } from "../auth/invitation-page.tsx";
import { Shortcuts } from "../shortcuts/shortcuts.tsx";
import { Opening } from "./opening.tsx";
import { Shell } from "./shell.tsx";

export function App() {
  // The static page is the same for every address and person, so all else waits for the browser.
  const [inBrowser, setInBrowser] = useState(false);
  useEffect(() => setInBrowser(true), []);
  if (!inBrowser) return <Opening />;
  return (
    <ApiProvider>
      <Gate />
      <Confirmation />
      <Toasts />
    </ApiProvider>
  );
}

function Gate() {
  const me = useQuery(useTRPC().account.me.queryOptions());
  const token = usePathname().match(/^\/invite\/([^/]+)/)?.[1];
  if (me.data === undefined) return <Opening query={me} />;
  if (token) return <InvitationPage token={token} signedInAs={me.data?.email} />;
  if (me.data === null) return <Entrance />;
  return (
    <MeContext value={me.data}>
      <Shell />
      <Shortcuts />
    </MeContext>
  );
}
