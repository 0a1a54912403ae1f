import type { SpaceProps } from "../spaces/settings/space.ts";

export const McpServers = (_props: SpaceProps) => null;
