import { basename } from "node:path";
import { unsealConfig } from "@wheelhouse/core/mcp/config";
import { loadServers } from "@wheelhouse/core/mcp/servers";
import { allotTools } from "@wheelhouse/core/mcp/tools";
import type { Space } from "@wheelhouse/core/spaces/space";
import { oneLine } from "@wheelhouse/core/text";

/** Arguments and paths often hold keys, so only the program or the host is shown. */
function outlineOf(sealedConfig: string) {
  try {
    const config = unsealConfig(sealedConfig);
    const { type, timeoutSeconds } = config;
    return type === "stdio"
      ? { type, timeoutSeconds, where: basename(config.command), secretNames: Object.keys(config.env) }
      : { type, timeoutSeconds, where: URL.parse(config.url)?.host ?? "", secretNames: Object.keys(config.headers) };
  } catch {
    // Sealed under a lost secret: the server can still be replaced or removed.
    return null;
  }
}

/** All that the settings page shows. No secret is in it, sealed or not. */
export async function describeServers(space: Space) {
  const { servers } = await loadServers(space.id);
  const tools = allotTools(servers);
  return servers.map(({ name, plugin, problem, offer, sealedConfig }) => ({
    name,
    plugin,
    problem,
    about: offer.about,
    outline: outlineOf(sealedConfig),
    prompts: offer.prompts.map((prompt) => prompt.name),
    tools: tools
      .filter(({ server }) => server === name)
      .map(({ offered, leftOut }) => ({
        name: offered.name,
        note: (!offered.off && leftOut) || oneLine(offered.description, 160),
        on: !offered.off && !offered.unfit,
        usable: !offered.unfit,
        given: !leftOut,
      })),
  }));
}
