import { Field } from "../../ui/field.tsx";
import { Form } from "../../ui/form.tsx";
import { Section } from "../../ui/rows.tsx";
import { useTRPCClient } from "../api/client.tsx";
import { useMe } from "../api/me.ts";
import { NewPasswordField } from "../auth/join-form.tsx";
import { postAuth } from "../auth/post-auth.ts";

export function Profile() {
  const me = useMe();
  const client = useTRPCClient();
  return (
    <>
      <Section
        title="Profile"
        about={`You sign in as ${me.email}, with the ${me.role} role. People mention you as @${me.handle}.`}
      >
        <Form submit="Save" done="Saved." action={({ text }) => client.account.rename.mutate({ name: text("name") })}>
          <Field label="Name" name="name" defaultValue={me.name} required maxLength={80} />
        </Form>
      </Section>
      <Section title="Password" about="Changing it signs you out everywhere else.">
        <Form
          submit="Change password"
          done="Your password is changed."
          reset
          action={({ text }) =>
            postAuth("change-password", { currentPassword: text("current"), newPassword: text("password") })
          }
        >
          <Field label="Current password" name="current" type="password" autoComplete="current-password" required />
          <NewPasswordField label="New password" />
        </Form>
      </Section>
    </>
  );
}
