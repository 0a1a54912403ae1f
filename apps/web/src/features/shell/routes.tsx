import type { ReactNode } from "react";
import { onDemand, Unloaded } from "../../ui/on-demand.tsx";
import { ConversationPage } from "../conversation/conversation-page.tsx";
import { HomePage } from "../spaces/home-page.tsx";
import { SpacePage } from "../spaces/space-page.tsx";
import { WrongAddress } from "./no-such-page.tsx";
import { Page } from "./page.tsx";

// A conversation is what most visits open, so the other pages load when they are asked for.
const InboxPage = onDemand(async () => (await import("../inbox/inbox-page.tsx")).InboxPage, Unloaded);
const SpacesPage = onDemand(async () => (await import("../spaces/spaces-page.tsx")).SpacesPage, Unloaded);
const NewSpacePage = onDemand(async () => (await import("../spaces/new-space.tsx")).NewSpacePage, Unloaded);
const SettingsPage = onDemand(async () => (await import("../settings/settings-page.tsx")).SettingsPage, Unloaded);
const SpaceSettingsPage = onDemand(
  async () => (await import("../spaces/settings/settings-page.tsx")).SpaceSettingsPage,
  Unloaded,
);

/** The server answers only at the addresses that next.config.mjs lists. */
const routes: [RegExp, (...groups: string[]) => ReactNode][] = [
  [/^\/$/, () => <HomePage />],
  [/^\/inbox$/, () => <InboxPage />],
  [/^\/spaces$/, () => <SpacesPage />],
  [/^\/new$/, () => <NewSpacePage />],
  [/^\/settings\/?([\w-]*)$/, (section) => <SettingsPage section={section} />],
  [/^\/s\/([\w-]+)$/, (id) => <SpacePage key={id} spaceId={id} />],
  [
    /^\/s\/([\w-]+)\/settings\/?([\w-]*)$/,
    (id, section) => <SpaceSettingsPage key={id} spaceId={id} section={section} />,
  ],
  [/^\/s\/[\w-]+\/c\/([\w-]+)$/, (id) => <ConversationPage key={id} conversationId={id} />],
];

export function pageAt(path: string): ReactNode {
  for (const [pattern, page] of routes) {
    const match = pattern.exec(path);
    if (match) return page(...match.slice(1));
  }
  return (
    <Page title="No such page">
      <WrongAddress />
    </Page>
  );
}
