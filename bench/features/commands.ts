import { completeLine, parseLine } from "@wheelhouse/commands";
import type { Figure } from "../harness/feature.ts";
import { percentile, range, repeat, timed } from "../harness/timing.ts";
import { type Wheelhouse, withWheelhouse } from "../harness/wheelhouse.ts";

const commandCount = 5000;
const verbs = ["review", "deploy", "explain", "migrate", "release"];
const typedLines = ["/review-service-4990 the parser", "/deploy-service-31", "/mgrt4", "/compact", "/nothing-like-it"];

const commandFiles = Object.fromEntries(
  range(commandCount).map((index) => [
    `.agents/commands/${verbs[index % verbs.length]}-service-${index}.md`,
    `---\ndescription: Look after service ${index}\n---\nLook at $ARGUMENTS in service ${index}.\n`,
  ]),
);

/** What the composer computes at each key, on the catalog that the server gives it. */
async function keystrokes({ api, createConversation }: Wheelhouse): Promise<number[]> {
  const { catalog } = await api.command.catalog.query({ conversationId: await createConversation() });
  if (catalog.entries.length !== commandCount) throw new Error(`Only ${catalog.entries.length} commands were indexed.`);
  const prefixes = typedLines.flatMap((line) => range(line.length).map((index) => line.slice(0, index + 1)));
  return prefixes.map((text) => {
    const start = performance.now();
    completeLine(text, text.length, catalog, { role: "owner" });
    parseLine(text, catalog);
    return performance.now() - start;
  });
}

export default (): Promise<Figure[]> =>
  withWheelhouse(
    async (server) => {
      const keys = await keystrokes(server);
      const cliStarts = await repeat(10, () => timed(() => server.cli("--version")));
      // The first one may have something to build.
      await server.restart(["npm", "start"]);
      const starts = await repeat(3, () => server.restart(["npm", "start"]));
      return [
        { name: "cli-start", value: percentile(cliStarts, 50), unit: "ms", budget: 300 },
        { name: "second-npm-start", value: percentile(starts, 50), unit: "ms", budget: 5000 },
        { name: "autocomplete-5000-p95", value: percentile(keys, 95), unit: "ms", budget: 16 },
      ];
    },
    { files: commandFiles },
  );
