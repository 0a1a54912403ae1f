import { useQuery } from "@tanstack/react-query";
import {
  AtSign,
  Bell,
  Check,
  ClipboardList,
  Forward,
  Inbox,
  type LucideIcon,
  ShieldQuestion,
  Target,
} from "lucide-react";
import { useState } from "react";
import { ActionButton, attempt } from "../../ui/action.tsx";
import { IconButton } from "../../ui/button.tsx";
import { formatMoment } from "../../ui/dates.ts";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Link } from "../../ui/link.tsx";
import { Row, Rows } from "../../ui/rows.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { toast } from "../../ui/toast.tsx";
import { type Outputs, useTRPC, useTRPCClient } from "../api/client.tsx";
import { useMe } from "../api/me.ts";
import { Column, Page } from "../shell/page.tsx";
import { conversationPath } from "../spaces/spaces.tsx";

const icons: Record<string, LucideIcon> = {
  mention: AtSign,
  approval: ShieldQuestion,
  goal: Target,
  plan: ClipboardList,
  handoff: Forward,
};

/** A browser asks for this permission only on a click, and only on https or localhost. */
function AllowNotifications() {
  const [permission, setPermission] = useState(isSecureContext && window.Notification?.permission);
  async function ask() {
    const answer = await Notification.requestPermission();
    setPermission(answer);
    if (answer === "granted") toast("This browser notifies you while a Wheelhouse tab is open.");
    if (answer === "denied") toast("Notifications are blocked. The browser's settings for this site can allow them.");
  }
  if (permission !== "default") return null;
  return (
    <ActionButton action={ask} aria-label="Notify me in this browser">
      <Bell /> <span className="max-sm:hidden">Notify me in this browser</span>
    </ActionButton>
  );
}

type InboxItem = Outputs["inbox"]["list"][number];

export function InboxPage() {
  const inbox = useQuery(useTRPC().inbox.list.queryOptions());
  const client = useTRPCClient();
  const dismissAll = inbox.data?.some(({ read }) => !read) && (
    <ActionButton action={() => client.inbox.markRead.mutate({})}>Dismiss all</ActionButton>
  );
  return (
    <Page
      title="Inbox"
      actions={
        <>
          {dismissAll}
          <AllowNotifications />
        </>
      }
    >
      <Loaded query={inbox}>{(items) => <Items items={items} />}</Loaded>
    </Page>
  );
}

function Items({ items }: { items: InboxItem[] }) {
  const { handle } = useMe();
  const rowsOf = (read: boolean) =>
    items.flatMap((item) => (item.read === read ? <Item key={item.id} item={item} /> : []));
  const [waiting, earlier] = [rowsOf(false), rowsOf(true)];
  return (
    <Column>
      {waiting.length > 0 ? (
        <Rows>{waiting}</Rows>
      ) : (
        <Empty title="Nothing needs you" icon={<Inbox />}>
          Mentions of @{handle}, handoffs, commands and plans to approve, and your goals that pause or end show here
          until they are dealt with.
        </Empty>
      )}
      {earlier.length > 0 && (
        <Disclosure summary="Dealt with">
          <Rows>{earlier}</Rows>
        </Disclosure>
      )}
    </Column>
  );
}

function Item({ item }: { item: InboxItem }) {
  const client = useTRPCClient();
  const { id, title, space } = item.conversation;
  const Icon = icons[item.kind] ?? Bell;
  const link = (
    <Link
      href={conversationPath({ spaceId: space.id, conversationId: id })}
      className={`after:absolute after:inset-0 hover:underline ${item.read ? "font-normal text-muted" : ""}`}
    >
      {item.text}
    </Link>
  );
  return (
    <Row
      icon={<Icon className="text-muted" />}
      title={link}
      detail={`${formatMoment(item.at)} · ${space.name} · ${title || "Untitled"}`}
    >
      {!item.read && (
        <IconButton
          label="Dismiss"
          className="relative"
          onClick={() => attempt(client.inbox.markRead.mutate({ notificationId: item.id }))}
        >
          <Check />
        </IconButton>
      )}
    </Row>
  );
}
