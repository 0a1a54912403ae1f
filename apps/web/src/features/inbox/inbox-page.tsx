import { useQuery } from "@tanstack/react-query";
import { AtSign, Bell, ClipboardList, Forward, Inbox, type LucideIcon, ShieldQuestion, Target } from "lucide-react";
import { useState } from "react";
import { ActionButton, attempt } from "../../ui/action.tsx";
import { Badge } from "../../ui/badge.tsx";
import { formatMoment } from "../../ui/dates.ts";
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

export function InboxPage() {
  const inbox = useQuery(useTRPC().inbox.list.queryOptions());
  const client = useTRPCClient();
  const { handle } = useMe();
  const markAll = inbox.data?.some(({ read }) => !read) && (
    <ActionButton action={() => client.inbox.markRead.mutate({})}>Mark all as read</ActionButton>
  );
  return (
    <Page
      title="Inbox"
      actions={
        <>
          <AllowNotifications />
          {markAll}
        </>
      }
    >
      <Loaded query={inbox}>
        {(items) =>
          items.length === 0 ? (
            <Empty title="Nothing for you yet" icon={<Inbox />}>
              When someone mentions @{handle}, a goal of yours ends or pauses, or an agent needs your approval, it shows
              here.
            </Empty>
          ) : (
            <Column>
              <Rows>
                {items.map((item) => (
                  <Item key={item.id} item={item} />
                ))}
              </Rows>
            </Column>
          )
        }
      </Loaded>
    </Page>
  );
}

function Item({ item }: { item: Outputs["inbox"]["list"][number] }) {
  const client = useTRPCClient();
  const { id, title, space } = item.conversation;
  const Icon = icons[item.kind] ?? Bell;
  const link = (
    <Link
      href={conversationPath({ spaceId: space.id, conversationId: id })}
      onClick={() => attempt(client.inbox.markRead.mutate({ notificationId: item.id }))}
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
      {!item.read && <Badge tone="accent">New</Badge>}
    </Row>
  );
}
