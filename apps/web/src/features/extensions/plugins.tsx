import { useState } from "react";
import { Badge } from "../../ui/badge.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Field } from "../../ui/field.tsx";
import { Form } from "../../ui/form.tsx";
import { RemoveButton, RowButton } from "../../ui/row-buttons.tsx";
import { Row, Rows, Section } from "../../ui/rows.tsx";
import { toast } from "../../ui/toast.tsx";
import { type Outputs, useTRPCClient } from "../api/client.tsx";
import { inBrief } from "./problems.tsx";

type Plugin = Outputs["extension"]["installed"]["plugins"][number];

const short = (commit: string) => commit.slice(0, 7);

function tell({ name, commit, warnings }: Outputs["extension"]["installPlugin"], state: string) {
  toast(
    `${name} ${state} ${short(commit)}.${warnings.length > 0 ? " One of its servers failed: see MCP servers." : ""}`,
  );
}

const RefField = ({ value }: { value?: string }) => (
  <Field label="Branch, tag or commit" name="ref" defaultValue={value} placeholder="The default branch" />
);

export function Plugins({ spaceId, plugins }: { spaceId: string; plugins: Plugin[] }) {
  const api = useTRPCClient().extension;
  const [updating, setUpdating] = useState<Plugin>();
  return (
    <Section
      title="Plugins"
      about="Commands, skills and MCP servers from a git repository. Each stays at its commit until you update it."
    >
      <Rows empty="None is installed. Give a plugin's address below.">
        {plugins.map((plugin) => (
          <Row
            key={plugin.name}
            title={
              <>
                {plugin.name} <Badge title={plugin.commit}>{short(plugin.commit)}</Badge>
              </>
            }
            detail={
              <>
                <p className="truncate">{[plugin.url, plugin.folder].filter(Boolean).join(" · ")}</p>
                {plugin.names.length > 0 && <p className="truncate">{inBrief(plugin.names, 4)}</p>}
              </>
            }
          >
            <RowButton verb="Update" name={plugin.name} onClick={() => setUpdating(plugin)} />
            <RemoveButton
              name={`the plugin ${plugin.name}`}
              consequence="Its commands, skills and MCP servers go with it."
              remove={() => api.removePlugin.mutate({ spaceId, name: plugin.name })}
            />
          </Row>
        ))}
      </Rows>
      <Form
        submit="Install"
        reset
        action={async ({ text }) => {
          const ref = text("ref").trim() || undefined;
          const folder =
            text("folder")
              .trim()
              .replace(/^\.?\/|\/$/g, "") || undefined;
          tell(await api.installPlugin.mutate({ spaceId, url: text("url"), ref, folder }), "is installed at");
        }}
      >
        <Field
          label="Git address"
          name="url"
          placeholder="https://github.com/team/plugin.git"
          hint="For a private one on the same host as this space's repository, the space's credential is used."
          required
        />
        <div className="grid gap-4 sm:grid-cols-2">
          <RefField />
          <Field label="Folder" name="folder" placeholder="The repository's top folder" />
        </div>
      </Form>
      {updating && (
        <Dialog title={`Update ${updating.name}`} onClose={() => setUpdating(undefined)}>
          <Form
            submit="Update"
            action={async ({ text }) => {
              const result = await api.updatePlugin.mutate({
                spaceId,
                name: updating.name,
                ref: text("ref").trim() || "HEAD",
              });
              tell(result, result.changed ? "is now at" : "was already at");
              setUpdating(undefined);
            }}
          >
            <RefField value={updating.ref} />
          </Form>
        </Dialog>
      )}
    </Section>
  );
}
