import { useQuery } from "@tanstack/react-query";
import { hasRole, type Role, roles } from "@wheelhouse/commands";
import { isLoopback } from "@wheelhouse/core/sandbox/target";
import { useState } from "react";
import { ActionButton } from "../../ui/action.tsx";
import { CopyField } from "../../ui/copy-field.tsx";
import { formatDay } from "../../ui/dates.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { SelectField } from "../../ui/field.tsx";
import { Form } from "../../ui/form.tsx";
import { Row, Rows, Section } from "../../ui/rows.tsx";
import { Loaded, Warning } from "../../ui/states.tsx";
import { useTRPC, useTRPCClient } from "../api/client.tsx";
import { useMe } from "../api/me.ts";
import { powers } from "../auth/powers.ts";
import { useSpaces } from "../spaces/spaces.tsx";

export function LinkDialog({ title, url, onClose }: { title: string; url: string; onClose(): void }) {
  // A server that was given no public address calls itself localhost; this browser knows a way to it that works.
  const { hostname, pathname } = new URL(url);
  const link = hostname === "localhost" ? location.origin + pathname : url;
  return (
    <Dialog title={title} onClose={onClose}>
      <CopyField
        label="Link"
        value={link}
        hint="Send it to that person alone. It works once, for 7 days, and is not shown again."
      />
      {isLoopback(new URL(link).hostname) && (
        <Warning>
          This address opens only on this machine. For others to reach it, start Wheelhouse with <code>HOST</code> and{" "}
          <code>WHEELHOUSE_URL</code> set, as docs/deploying.md describes.
        </Warning>
      )}
    </Dialog>
  );
}

export function Invitations() {
  return (
    <Section title="Invitations" about="People join by a link that works once.">
      <Invite />
      <OpenLinks />
    </Section>
  );
}

function Invite() {
  const client = useTRPCClient();
  const me = useMe();
  const spaces = useSpaces().query.data ?? [];
  const [role, setRole] = useState<Role>("member");
  const [link, setLink] = useState<{ url: string }>();
  return (
    <Form
      submit="Create invitation link"
      action={({ text }) =>
        client.invitation.create.mutate({ role, spaceId: text("spaceId") || undefined }).then(setLink)
      }
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <SelectField
          label="Role"
          hint={`They can ${powers[role]}.`}
          value={role}
          onChange={(event) => setRole(event.target.value as Role)}
        >
          {roles
            .filter((each) => hasRole(me.role, each))
            .map((each) => (
              <option key={each}>{each}</option>
            ))}
        </SelectField>
        <SelectField label="Space" name="spaceId" hint="They start there, and are let in if it is private.">
          <option value="">None</option>
          {spaces.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </SelectField>
      </div>
      {link && <LinkDialog title="Invitation link" url={link.url} onClose={() => setLink(undefined)} />}
    </Form>
  );
}

function OpenLinks() {
  const client = useTRPCClient();
  const open = useQuery(useTRPC().invitation.list.queryOptions());
  return (
    <Loaded query={open}>
      {(links) => (
        <Rows empty="No link is open. Create one to bring someone in.">
          {links.map(({ id, role, space, passwordOf, madeBy, expiresAt }) => (
            <Row
              key={id}
              title={passwordOf ? `New password for ${passwordOf}` : `Join ${space ?? "the team"} as ${role}`}
              detail={`Made by ${madeBy} · expires ${formatDay(expiresAt)}`}
            >
              <ActionButton size="sm" action={() => client.invitation.revoke.mutate({ invitationId: id })}>
                Revoke
              </ActionButton>
            </Row>
          ))}
        </Rows>
      )}
    </Loaded>
  );
}
