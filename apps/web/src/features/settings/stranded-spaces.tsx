import { useQuery } from "@tanstack/react-query";
import { hasRole } from "@wheelhouse/commands";
import type { Person } from "@wheelhouse/core/people/person";
import { ChevronDown } from "lucide-react";
import { attempt } from "../../ui/action.tsx";
import { Button } from "../../ui/button.tsx";
import { confirm } from "../../ui/dialog.tsx";
import { Menu, MenuItem } from "../../ui/menu.tsx";
import { Row, Rows, Section } from "../../ui/rows.tsx";
import { useTRPC, useTRPCClient } from "../api/client.tsx";

export function StrandedSpaces({ team }: { team: Person[] }) {
  const spaces = useQuery(useTRPC().space.stranded.queryOptions()).data;
  const api = useTRPCClient().space;
  if (!spaces?.length) return null;

  async function recover(space: { id: string; name: string }, person: Person) {
    const title = `Add ${person.name} to ${space.name}?`;
    const text = "They can then read all of it. The audit log shows every admin that you did this.";
    if (await confirm({ title, text, action: "Add" }))
      await api.recover.mutate({ strandedId: space.id, userId: person.id });
  }

  const admins = team.filter(({ role }) => hasRole(role, "admin"));
  return (
    <Section
      title="Private spaces without an admin"
      about="Nobody can change their settings or members until you add one."
    >
      <Rows>
        {spaces.map((space) => (
          <Row key={space.id} title={space.name}>
            <Menu
              placement="bottom-end"
              button={
                <Button size="sm" aria-label={`Add an admin to ${space.name}`}>
                  Add an admin <ChevronDown />
                </Button>
              }
            >
              {admins.map((person) => (
                <MenuItem key={person.id} onClick={() => attempt(recover(space, person))}>
                  {person.name}
                </MenuItem>
              ))}
            </Menu>
          </Row>
        ))}
      </Rows>
    </Section>
  );
}
