import type { SpaceProps } from "../spaces/settings/space.ts";

export const WorkerSettings = (_props: SpaceProps) => null;
