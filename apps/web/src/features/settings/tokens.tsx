import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { CopyField } from "../../ui/copy-field.tsx";
import { formatDay } from "../../ui/dates.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { Field } from "../../ui/field.tsx";
import { Form } from "../../ui/form.tsx";
import { RemoveButton } from "../../ui/row-buttons.tsx";
import { Row, Rows, Section } from "../../ui/rows.tsx";
import { Loaded } from "../../ui/states.tsx";
import { useTRPC, useTRPCClient } from "../api/client.tsx";

export function Tokens() {
  const tokens = useQuery(useTRPC().account.tokens.queryOptions());
  const api = useTRPCClient().account;
  const [created, setCreated] = useState<{ token: string }>();

  return (
    <Section
      title="API tokens"
      about="A token lets the CLI or a script do all that you can. Give it as WHEELHOUSE_TOKEN."
    >
      <Loaded query={tokens}>
        {(all) => (
          <Rows empty="You have no tokens. Name one below to create it.">
            {all.map(({ id, name, createdAt }) => (
              <Row key={id} title={name} detail={`Created ${formatDay(createdAt)}`}>
                <RemoveButton
                  verb="Revoke"
                  name={name}
                  consequence="Whatever uses this token stops working at once."
                  remove={() => api.revokeToken.mutate({ tokenId: id })}
                />
              </Row>
            ))}
          </Rows>
        )}
      </Loaded>
      <Form
        submit="Create token"
        reset
        action={({ text }) => api.createToken.mutate({ name: text("name") }).then(setCreated)}
      >
        <Field label="Token name" name="name" placeholder="CI" required maxLength={80} />
      </Form>
      {created && (
        <Dialog title="Your new token" onClose={() => setCreated(undefined)}>
          <CopyField label="Token" value={created.token} hint="Copy it now: it is not shown again." />
        </Dialog>
      )}
    </Section>
  );
}
