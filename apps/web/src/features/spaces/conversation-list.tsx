import { useMutation } from "@tanstack/react-query";
import { Archive, ChevronDown, Plus } from "lucide-react";
import { usePathname } from "next/navigation";
import { useState } from "react";
import { Loaded } from "../../ui/states.tsx";
import { toast } from "../../ui/toast.tsx";
import { useHasRole } from "../api/me.ts";
import { useMarks } from "../inbox/marks.tsx";
import { navRowClass } from "../shell/nav-link.tsx";
import { ConversationRow } from "./conversation-row.tsx";
import { conversationPath, conversationsPerPage, useConversations, useNewConversation } from "./spaces.tsx";

const mostAtOnce = 120;

export function ConversationList({ spaceId }: { spaceId: string }) {
  const create = useMutation({ mutationFn: useNewConversation(spaceId), onError: (error) => toast(error.message) });
  const [showArchived, setShowArchived] = useState(false);
  // What is below the list would be pushed down as it arrives.
  const isListed = !useConversations(spaceId).isPending;
  return (
    <div className="mb-2 ml-4 flex flex-col gap-px border-l pl-1.5">
      {useHasRole("member") && (
        <button
          type="button"
          className={navRowClass}
          // A double click makes one conversation, and one checkout.
          onClick={({ detail: clicks }) => clicks < 2 && !create.isPending && create.mutate()}
        >
          <Plus /> New conversation
        </button>
      )}
      <Conversations spaceId={spaceId} archived={false} />
      <button
        type="button"
        hidden={!isListed}
        className={`${navRowClass} text-xs`}
        aria-expanded={showArchived}
        onClick={() => setShowArchived(!showArchived)}
      >
        <Archive /> Archived
      </button>
      {showArchived && <Conversations spaceId={spaceId} archived />}
    </div>
  );
}

function Conversations({ spaceId, archived }: { spaceId: string; archived: boolean }) {
  const [limit, setLimit] = useState(conversationsPerPage);
  const marks = useMarks(spaceId);
  const path = usePathname();
  return (
    <Loaded query={useConversations(spaceId, { archived, limit })}>
      {(conversations) => (
        <ul aria-label={archived ? "Archived conversations" : "Conversations"} className="flex flex-col gap-px">
          {conversations.map((conversation) => (
            <ConversationRow
              key={conversation.id}
              spaceId={spaceId}
              conversation={conversation}
              archived={archived}
              isOpen={path === conversationPath({ spaceId, conversationId: conversation.id })}
              {...marks[conversation.id]}
            />
          ))}
          {archived && conversations.length === 0 && (
            <li className="px-2 py-1 text-xs text-muted">None. Archive a conversation from its menu.</li>
          )}
          {conversations.length === limit && (
            <li className="grid">
              <button
                type="button"
                className={navRowClass}
                onClick={() => setLimit(limit + Math.min(limit, mostAtOnce))}
              >
                <ChevronDown /> Show more
              </button>
            </li>
          )}
        </ul>
      )}
    </Loaded>
  );
}
