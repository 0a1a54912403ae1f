import { join } from "node:path";
import { serverName } from "@wheelhouse/core/mcp/config";
import { spacePaths } from "../checkout/paths.ts";

/** Kept between starts, so that `npx` downloads a server once. No agent's sandbox sees it. */
export const homeOf = (spaceId: string, server: string): string =>
  join(spacePaths(spaceId).root, "mcp", serverName.parse(server));
