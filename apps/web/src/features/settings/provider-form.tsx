import type { ProviderKind } from "@wheelhouse/core/models/provider-input";
import { useState } from "react";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Field, SelectField } from "../../ui/field.tsx";
import { Form, type Values, valuesOf } from "../../ui/form.tsx";
import { toast } from "../../ui/toast.tsx";
import { type Outputs, useTRPCClient } from "../api/client.tsx";
import { OfferFields, offersIn } from "./offer-fields.tsx";

export type Provider = Outputs["model"]["providers"][number];

/** A kind with an example address is a server of the team's own choosing, whose models only it can name. */
const kinds: Record<ProviderKind, { label: string; example?: string }> = {
  anthropic: { label: "Anthropic" },
  openai: { label: "OpenAI" },
  google: { label: "Google" },
  ollama: { label: "Ollama", example: "http://localhost:11434" },
  compatible: { label: "OpenAI-compatible server", example: "http://localhost:8000/v1" },
};

const foundAtMost = 20;

type ProviderFormProps = { stored?: Provider; taken: string[]; onSaved?(): void };

export function ProviderForm({ stored, taken, onSaved }: ProviderFormProps) {
  const api = useTRPCClient().model;
  const [kind, setKind] = useState(stored?.kind ?? "anthropic");
  const { example } = kinds[kind];

  function providerIn({ text }: Values) {
    const id = stored?.id ?? (text("id").trim() || kind);
    if (!stored && taken.includes(id))
      throw new Error(`A provider is named ${id} already. Give this one another name.`);
    return { id, kind, baseUrl: text("baseUrl"), key: text("key") };
  }

  async function testAndSave(values: Values) {
    const provider = { ...providerIn(values), models: offersIn(values) };
    if (example && provider.models.length === 0) {
      provider.models = (await api.discover.mutate(provider)).slice(0, foundAtMost);
    }
    const { model } = await api.test.mutate(provider);
    await api.saveProvider.mutate(provider);
    toast(`${model} answered. The provider is saved.`);
    onSaved?.();
  }

  const address = (
    <Field
      label="Address"
      name="baseUrl"
      type="url"
      defaultValue={stored?.baseUrl}
      placeholder={example}
      required={kind === "compatible"}
      hint={example ? "As the Wheelhouse server reaches it." : "Only for a proxy or gateway."}
    />
  );
  return (
    <div className="flex flex-col gap-4">
      {!stored && (
        <SelectField label="Provider" value={kind} onChange={(event) => setKind(event.target.value as ProviderKind)}>
          {Object.entries(kinds).map(([value, { label }]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </SelectField>
      )}
      {/* Another provider starts afresh: neither the key nor the failure of the last one is its own. */}
      <Form key={kind} submit="Test and save" action={testAndSave}>
        {example && address}
        <Field
          label="API key"
          name="key"
          type="password"
          autoComplete="new-password"
          hint={stored?.hasKey ? "Leave it empty to keep the stored key." : example && "Only if the server wants one."}
        />
        <Disclosure summary="Models, prices and more" open={stored !== undefined || taken.includes(kind)}>
          <div className="flex flex-col gap-4">
            {!stored && <Field label="Name" name="id" placeholder={kind} hint="Its models are called name/model." />}
            {!example && address}
            <OfferFields stored={stored?.models} discover={(form) => api.discover.mutate(providerIn(valuesOf(form)))} />
          </div>
        </Disclosure>
      </Form>
    </div>
  );
}

/** All that the page can change of a provider that the environment sets. */
export function OffersForm({ provider, onSaved }: { provider: Provider; onSaved(): void }) {
  const api = useTRPCClient().model;
  const { id, kind, baseUrl, models } = provider;

  async function save(values: Values) {
    await api.saveProvider.mutate({ id, kind, baseUrl, models: offersIn(values) });
    onSaved();
  }

  return (
    <Form submit="Save" action={save}>
      <OfferFields stored={models} discover={() => api.discover.mutate({ id, kind, baseUrl })} />
    </Form>
  );
}
