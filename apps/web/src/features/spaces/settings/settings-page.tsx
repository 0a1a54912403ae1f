import { useQuery } from "@tanstack/react-query";
import { Loaded } from "../../../ui/states.tsx";
import { useTRPC, wasRefused } from "../../api/client.tsx";
import { QuickCommands } from "../../extensions/quick-commands.tsx";
import { SkillsAndPlugins } from "../../extensions/skills-and-plugins.tsx";
import { GoalSettings } from "../../goals/settings.tsx";
import { McpServers } from "../../mcp/servers.tsx";
import { Sections, type SettingsSection } from "../../settings/sections.tsx";
import { Page } from "../../shell/page.tsx";
import { WorkerSettings } from "../../workers/settings.tsx";
import { Agents } from "./agents.tsx";
import { Budget } from "./budget.tsx";
import { General } from "./general.tsx";
import { Members } from "./members.tsx";
import { Repository } from "./repository.tsx";
import { Sandbox } from "./sandbox.tsx";
import type { SpaceProps } from "./space.ts";

const sections: SettingsSection<SpaceProps>[] = [
  { slug: "general", title: "General", role: "admin", Body: General },
  { slug: "members", title: "Members", role: "viewer", Body: Members },
  { slug: "agents", title: "Agents", role: "viewer", Body: Agents },
  { slug: "repository", title: "Repository", role: "admin", Body: Repository },
  { slug: "sandbox", title: "Sandbox", role: "admin", Body: Sandbox },
  { slug: "commands", title: "Quick commands", role: "admin", Body: QuickCommands },
  { slug: "plugins", title: "Skills and plugins", role: "admin", Body: SkillsAndPlugins },
  { slug: "mcp", title: "MCP servers", role: "admin", Body: McpServers },
  { slug: "goals", title: "Goals", role: "admin", Body: GoalSettings },
  { slug: "workers", title: "Workers", role: "admin", Body: WorkerSettings },
  { slug: "budget", title: "Budget", role: "viewer", Body: Budget },
];

export function SpaceSettingsPage({ spaceId, section }: { spaceId: string; section: string }) {
  // Spending is not announced, so each visit asks again.
  const query = useQuery(useTRPC().space.get.queryOptions({ spaceId }, { staleTime: 0 }));
  const data = wasRefused(query.error) ? undefined : query.data;
  return (
    <Page title={data ? `${data.name} settings` : "Space settings"}>
      <Loaded query={{ ...query, data }}>
        {(space) => (
          <Sections base={`/s/${spaceId}/settings`} sections={sections} slug={section}>
            {(Body) => <Body space={space} />}
          </Sections>
        )}
      </Loaded>
    </Page>
  );
}
