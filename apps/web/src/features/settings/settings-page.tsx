import { AuditLog } from "../audit/audit-log.tsx";
import { PersonalCommands } from "../extensions/personal-commands.tsx";
import { PersonCaps } from "../goals/person-caps.tsx";
import { Page } from "../shell/page.tsx";
import { UsagePage } from "../usage/usage-page.tsx";
import { Models } from "./models.tsx";
import { People } from "./people.tsx";
import { Profile } from "./profile.tsx";
import { Sections, type SettingsSection } from "./sections.tsx";
import { Tokens } from "./tokens.tsx";

const sections: SettingsSection[] = [
  { slug: "profile", title: "Profile", role: "viewer", Body: Profile },
  { slug: "tokens", title: "API tokens", role: "viewer", Body: Tokens },
  { slug: "people", title: "People", role: "viewer", Body: People },
  { slug: "models", title: "Models", role: "admin", Body: Models },
  { slug: "commands", title: "My commands", role: "member", Body: PersonalCommands },
  { slug: "caps", title: "Monthly caps", role: "admin", Body: PersonCaps },
  { slug: "usage", title: "Usage", role: "viewer", Body: UsagePage },
  { slug: "audit", title: "Audit log", role: "admin", Body: AuditLog },
];

export function SettingsPage({ section }: { section: string }) {
  return (
    <Page title="Settings">
      <Sections base="/settings" sections={sections} slug={section}>
        {(Body) => <Body />}
      </Sections>
    </Page>
  );
}
