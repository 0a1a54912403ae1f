import { useQuery } from "@tanstack/react-query";
import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { attempt } from "../../ui/action.tsx";
import { Badge } from "../../ui/badge.tsx";
import { Button, IconButton } from "../../ui/button.tsx";
import { confirm, Dialog } from "../../ui/dialog.tsx";
import { Form } from "../../ui/form.tsx";
import { Row, Rows, Section } from "../../ui/rows.tsx";
import { Loaded } from "../../ui/states.tsx";
import { useTRPC, useTRPCClient } from "../api/client.tsx";
import { ModelField } from "./model-field.tsx";
import { type Provider, ProviderForm } from "./provider-form.tsx";

export function Models() {
  const providers = useQuery(useTRPC().model.providers.queryOptions());
  return (
    <>
      <Section title="Providers" about="Keys are stored encrypted, and are never shown again.">
        <Loaded query={providers}>{(all) => <Providers providers={all} />}</Loaded>
      </Section>
      <DefaultModel />
    </>
  );
}

function Providers({ providers }: { providers: Provider[] }) {
  const client = useTRPCClient();
  const [editing, setEditing] = useState<{ provider?: Provider }>();
  const close = () => setEditing(undefined);

  async function remove(id: string) {
    const text = "Its key is deleted. Conversations that use its models stop until they are given another.";
    if (await confirm({ title: `Remove ${id}?`, text, action: "Remove" }))
      await client.model.removeProvider.mutate({ id });
  }

  return (
    <>
      <Rows empty="No provider is set up. Add one, so that agents can answer.">
        {providers.map((provider) => (
          <Row
            key={provider.id}
            title={provider.id}
            detail={`${provider.baseUrl} · ${provider.models.map(({ id }) => id).join(", ")}`}
          >
            {provider.fromEnvironment ? (
              <Badge>Set by the environment</Badge>
            ) : (
              <>
                <IconButton label={`Edit ${provider.id}`} onClick={() => setEditing({ provider })}>
                  <Pencil />
                </IconButton>
                <IconButton label={`Remove ${provider.id}`} onClick={() => attempt(remove(provider.id))}>
                  <Trash2 />
                </IconButton>
              </>
            )}
          </Row>
        ))}
      </Rows>
      <Button className="self-start" onClick={() => setEditing({})}>
        <Plus /> Add a provider
      </Button>
      {editing && (
        <Dialog wide title={editing.provider ? `Edit ${editing.provider.id}` : "Add a provider"} onClose={close}>
          <ProviderForm stored={editing.provider} taken={providers.map(({ id }) => id)} onSaved={close} />
        </Dialog>
      )}
    </>
  );
}

function DefaultModel() {
  const client = useTRPCClient();
  const { data } = useQuery(useTRPC().model.list.queryOptions());
  if (!data?.defaultName) return null;
  const title = "Default model";
  if (data.defaultIsFixed) return <Section title={title} about={`WHEELHOUSE_MODEL sets it to ${data.defaultName}.`} />;
  return (
    <Section title={title} about="Used wherever a space, an agent or a conversation names no other.">
      <Form submit="Save" done="Saved." action={({ text }) => client.model.setDefault.mutate({ name: text("model") })}>
        <ModelField label="Model" value={data.defaultName} />
      </Form>
    </Section>
  );
}
