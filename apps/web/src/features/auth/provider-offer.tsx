import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { ActionButton } from "../../ui/action.tsx";
import { Alert } from "../../ui/states.tsx";
import { useTRPC } from "../api/client.tsx";
import { postAuth } from "./post-auth.ts";

const readProblem = () => decodeURIComponent(/(?:^|; )sign-in-problem=([^;]*)/.exec(document.cookie)?.[1] ?? "");

/** The identity provider's name. A page waits for it, since the offer goes above the form. */
export const useProvider = () => useQuery(useTRPC().account.provider.queryOptions());

/** Offers the identity provider, where there is one. `token` is an invitation's, and `path` is where to go afterwards. */
export function ProviderOffer({ token, path }: { token?: string; path?: string }) {
  const name = useProvider().data;
  const [problem] = useState(readProblem);
  useEffect(() => {
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain http
    document.cookie = "sign-in-problem=; Max-Age=0; Path=/";
  }, []);

  async function start() {
    const { headers } = await postAuth("oidc", { token, path: path ?? location.href.slice(location.origin.length) });
    location.assign(headers.get("location") ?? "/");
  }

  if (!name) return null;
  return (
    <>
      {problem && <Alert>{problem}</Alert>}
      <ActionButton action={start}>Continue with {name}</ActionButton>
      <p className="flex items-center gap-3 text-xs text-muted">
        <span className="flex-1 border-t" />
        or with a password
        <span className="flex-1 border-t" />
      </p>
    </>
  );
}
