import type { SpaceProps } from "../spaces/settings/space.ts";

export const QuickCommands = (_props: SpaceProps) => null;
