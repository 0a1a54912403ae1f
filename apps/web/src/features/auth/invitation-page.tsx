import { useQuery } from "@tanstack/react-query";
import { buttonClass } from "../../ui/button.tsx";
import { useTRPC, wasRefused } from "../api/client.tsx";
import { Opening } from "../shell/opening.tsx";
import { Card } from "./card.tsx";
import { JoinForm } from "./join-form.tsx";
import { ProviderOffer } from "./provider-offer.tsx";

export function InvitationPage({ token }: { token: string }) {
  const link = useQuery(useTRPC().invitation.describe.queryOptions({ token }));
  if (wasRefused(link.error)) {
    return (
      <Card title="This link does not work" about={link.error?.message}>
        <a href="/" className={buttonClass()}>
          Sign in
        </a>
      </Card>
    );
  }
  if (!link.data) return <Opening query={link} />;

  if (link.data.type === "password") {
    return (
      <Card title="Choose a password" about={`You will sign in with it as ${link.data.email}.`}>
        <JoinForm submit="Save and sign in" token={token} passwordOnly />
      </Card>
    );
  }
  const { role, space } = link.data;
  const path = space ? `/s/${space.id}` : "/";
  return (
    <Card title={`Join ${space?.name ?? "the team"}`} about={`This link gives you the ${role} role. It works once.`}>
      <ProviderOffer token={token} path={path} />
      <JoinForm submit="Create account" token={token} path={path} />
    </Card>
  );
}
