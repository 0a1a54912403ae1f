import type { SpaceProps } from "../spaces/settings/space.ts";

export const GoalSettings = (_props: SpaceProps) => null;
