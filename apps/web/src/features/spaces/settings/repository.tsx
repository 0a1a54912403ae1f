import { Form } from "../../../ui/form.tsx";
import { Section } from "../../../ui/rows.tsx";
import { RepositoryFields, repositoryIn } from "../repository-fields.tsx";
import { type SpaceProps, useUpdate } from "./space.ts";

export function Repository({ space }: SpaceProps) {
  const update = useUpdate(space);
  const now = space.repoUrl ? "" : "This space's repository exists only in Wheelhouse. ";
  return (
    <Section
      title="Repository"
      about={`${now}New conversations start from the one given here; existing ones keep their files.`}
    >
      <Form
        submit="Connect and save"
        done="Connected."
        action={(values) => update({ repository: repositoryIn(values) })}
      >
        <RepositoryFields stored={space} />
      </Form>
    </Section>
  );
}
