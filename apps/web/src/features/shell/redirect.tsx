import { useEffect } from "react";
import { navigate } from "../../ui/link.tsx";

export function Redirect({ to }: { to: string }) {
  useEffect(() => navigate(to, { replace: true }), [to]);
  return <title>Wheelhouse</title>;
}
