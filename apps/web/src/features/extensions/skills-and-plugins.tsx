import type { SpaceProps } from "../spaces/settings/space.ts";

export const SkillsAndPlugins = (_props: SpaceProps) => null;
