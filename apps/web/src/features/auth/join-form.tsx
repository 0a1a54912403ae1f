import { Field } from "../../ui/field.tsx";
import { Form } from "../../ui/form.tsx";
import { changeSession } from "./post-auth.ts";

export const NewPasswordField = ({ label }: { label: string }) => (
  <Field
    label={label}
    name="password"
    type="password"
    autoComplete="new-password"
    hint="At least 8 characters."
    required
    minLength={8}
  />
);

export const EmailField = ({ autoFocus }: { autoFocus?: boolean }) => (
  <Field label="Email" name="email" type="email" autoComplete="username" required autoFocus={autoFocus} />
);

type JoinProps = { submit: string; token?: string; passwordOnly?: boolean; path?: string };

export function JoinForm({ submit, token, passwordOnly, path = "/" }: JoinProps) {
  return (
    <Form
      submit={submit}
      action={({ text }) => {
        const person = passwordOnly ? undefined : { name: text("name"), email: text("email") };
        return changeSession("join", { token, person, password: text("password") }, path);
      }}
    >
      {!passwordOnly && <Field label="Name" name="name" autoComplete="name" required autoFocus />}
      {!passwordOnly && <EmailField />}
      <NewPasswordField label="Password" />
    </Form>
  );
}
