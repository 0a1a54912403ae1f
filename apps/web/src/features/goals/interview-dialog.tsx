import { dialogOnDemand } from "../../ui/on-demand.tsx";
import { useDetails } from "../conversation/details.ts";
import { interviewed } from "./commands.ts";

const Interview = dialogOnDemand(async () => (await import("./interview.tsx")).Interview);

export function InterviewDialog() {
  const line = interviewed.useValue();
  if (line?.details.id !== useDetails().id) return null;
  return <Interview key={line.outgoing.key} line={line} onClose={() => interviewed.set(null)} />;
}
