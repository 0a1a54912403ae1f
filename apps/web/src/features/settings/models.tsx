import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Badge } from "../../ui/badge.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Form } from "../../ui/form.tsx";
import { AddButton, RemoveButton, RowButton } from "../../ui/row-buttons.tsx";
import { LoadedSection, Row, Rows, Section } from "../../ui/rows.tsx";
import { useTRPC, useTRPCClient } from "../api/client.tsx";
import { FirstSpaceOffer } from "../setup/first-space-offer.tsx";
import { ModelField } from "./model-field.tsx";
import { OffersForm, type Provider, ProviderForm } from "./provider-form.tsx";

export function Models() {
  const providers = useQuery(useTRPC().model.providers.queryOptions());
  return (
    <>
      <LoadedSection title="Providers" about="Keys are stored encrypted, and are never shown again." query={providers}>
        {(all) => <Providers providers={all} />}
      </LoadedSection>
      <DefaultModel />
      <FirstSpaceOffer />
    </>
  );
}

function Providers({ providers }: { providers: Provider[] }) {
  const client = useTRPCClient();
  const [editing, setEditing] = useState<{ provider?: Provider }>();
  const close = () => setEditing(undefined);

  return (
    <>
      <Rows empty="No provider is set up. Add one, so that agents can answer.">
        {providers.map((provider) => (
          <Row
            key={provider.id}
            title={provider.id}
            detail={`${provider.baseUrl} · ${provider.models.map(({ id }) => id).join(", ")}`}
          >
            {provider.fromEnvironment && <Badge>Set by the environment</Badge>}
            <RowButton verb="Edit" name={provider.id} onClick={() => setEditing({ provider })} />
            {!provider.fromEnvironment && (
              <RemoveButton
                name={provider.id}
                consequence="Its key is deleted. Conversations that use its models stop until they are given another."
                remove={() => client.model.removeProvider.mutate({ id: provider.id })}
              />
            )}
          </Row>
        ))}
      </Rows>
      <Unpriced providers={providers} />
      <AddButton onClick={() => setEditing({})}>Add a provider</AddButton>
      {editing && (
        <Dialog wide title={editing.provider ? `Edit ${editing.provider.id}` : "Add a provider"} onClose={close}>
          {editing.provider?.fromEnvironment ? (
            <OffersForm provider={editing.provider} onSaved={close} />
          ) : (
            <ProviderForm stored={editing.provider} taken={providers.map(({ id }) => id)} onSaved={close} />
          )}
        </Dialog>
      )}
    </>
  );
}

function Unpriced({ providers }: { providers: Provider[] }) {
  const names = providers.flatMap(({ id, unpriced }) => unpriced.map((model) => `${id}/${model}`));
  if (names.length === 0) return null;
  return (
    <p className="wrap-anywhere text-warning">
      No cap on money holds {names.join(", ")}: the price is unknown. Edit the provider to enter it, or 0 for a free
      model.
    </p>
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
