import { useEffect, useState } from "react";
import { ActionButton } from "../../ui/action.tsx";
import { postAuth } from "./post-auth.ts";

const readProblem = () => decodeURIComponent(/(?:^|; )sign-in-problem=([^;]*)/.exec(document.cookie)?.[1] ?? "");

export default function ProviderButton({ name, token, path }: { name: string; token?: string; path?: string }) {
  const [problem] = useState(readProblem);
  useEffect(() => {
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain http
    document.cookie = "sign-in-problem=; Max-Age=0; Path=/";
  }, []);

  async function start() {
    const { headers } = await postAuth("oidc", { token, path: path ?? location.href.slice(location.origin.length) });
    location.assign(headers.get("location") ?? "/");
  }

  return (
    <>
      {problem && (
        <p role="alert" className="rounded-md bg-danger/10 px-3 py-2 text-danger wrap-anywhere">
          {problem}
        </p>
      )}
      <ActionButton action={start}>Continue with {name}</ActionButton>
      <p className="flex items-center gap-3 text-xs text-muted">
        <span className="flex-1 border-t" />
        or with a password
        <span className="flex-1 border-t" />
      </p>
    </>
  );
}
