import type { Named } from "@wheelhouse/core/conversation/entry";
import { GitBranch } from "lucide-react";
import { useDetails } from "../conversation/details.ts";
import { Line } from "../transcript/event.tsx";
import { showTree } from "./commands.ts";

export function SwitchLine({ by }: { by: Named }) {
  const { space } = useDetails();
  return (
    <Line icon={GitBranch}>
      <span role="status">{by.name} moved the conversation here, files included.</span>{" "}
      <button type="button" onClick={() => showTree(space.id)} className="text-accent underline underline-offset-2">
        Show the tree
      </button>
    </Line>
  );
}
