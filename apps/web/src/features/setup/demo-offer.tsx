import { Play } from "lucide-react";
import { ActionButton } from "../../ui/action.tsx";
import { Badge } from "../../ui/badge.tsx";
import { navigate } from "../../ui/link.tsx";
import { useTRPCClient } from "../api/client.tsx";
import { conversationPath } from "../spaces/spaces.tsx";

export function DemoOffer() {
  const client = useTRPCClient();
  return (
    <section className="flex flex-wrap items-center gap-4 rounded-lg border bg-surface p-4">
      <div className="min-w-56 flex-1">
        <h2 className="flex items-center gap-2 font-semibold">
          Try it without a key <Badge tone="warning">Scripted model</Badge>
        </h2>
        <p className="mt-1 text-muted">
          A five-minute tour of a sample repository, with the real tools and commands. The replies follow a script.
        </p>
      </div>
      <ActionButton action={async () => navigate(conversationPath(await client.space.createDemo.mutate()))}>
        <Play /> Open the demo space
      </ActionButton>
    </section>
  );
}
