import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { useTRPC } from "../api/client.tsx";

const ProviderButton = lazy(() => import("./provider-button.tsx"));

/** Offers the identity provider, where there is one. `token` is an invitation's, and `path` is where to go afterwards. */
export function ProviderOffer(props: { token?: string; path?: string }) {
  const name = useQuery(useTRPC().account.provider.queryOptions()).data;
  return <Suspense>{name && <ProviderButton name={name} {...props} />}</Suspense>;
}
