import { useQuery } from "@tanstack/react-query";
import { AtSign, Inbox, ShieldQuestion } from "lucide-react";
import { ActionButton, attempt } from "../../ui/action.tsx";
import { Badge } from "../../ui/badge.tsx";
import { formatMoment } from "../../ui/dates.ts";
import { Link } from "../../ui/link.tsx";
import { Row, Rows } from "../../ui/rows.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { type Outputs, useTRPC, useTRPCClient } from "../api/client.tsx";
import { useMe } from "../api/me.ts";
import { Column, Page } from "../shell/page.tsx";
import { conversationPath } from "../spaces/spaces.tsx";

export function InboxPage() {
  const inbox = useQuery(useTRPC().inbox.list.queryOptions());
  const client = useTRPCClient();
  const { handle } = useMe();
  const markAll = inbox.data?.some(({ read }) => !read) && (
    <ActionButton action={() => client.inbox.markRead.mutate({})}>Mark all as read</ActionButton>
  );
  return (
    <Page title="Inbox" actions={markAll}>
      <Loaded query={inbox}>
        {(items) =>
          items.length === 0 ? (
            <Empty title="Nothing for you yet" icon={<Inbox />}>
              When someone mentions @{handle}, or an agent needs your approval, it shows here.
            </Empty>
          ) : (
            <Column>
              <Rows>
                {items.map((item) => (
                  <Notification key={item.id} item={item} />
                ))}
              </Rows>
            </Column>
          )
        }
      </Loaded>
    </Page>
  );
}

function Notification({ item }: { item: Outputs["inbox"]["list"][number] }) {
  const client = useTRPCClient();
  const { id, title, space } = item.conversation;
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
      icon={item.kind === "mention" ? <AtSign className="text-muted" /> : <ShieldQuestion className="text-muted" />}
      title={link}
      detail={`${formatMoment(item.at)} · ${space.name} · ${title || "Untitled"}`}
    >
      {!item.read && <Badge tone="accent">New</Badge>}
    </Row>
  );
}
