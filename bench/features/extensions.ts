import { randomUUID } from "node:crypto";
import type { Figure } from "../harness/feature.ts";
import { percentile, range, repeat, timed } from "../harness/timing.ts";
import { withWheelhouse } from "../harness/wheelhouse.ts";

const commandCount = 5000;
const body = "Look at $ARGUMENTS, and say what you find. ".repeat(100);

const files = Object.fromEntries(
  range(commandCount).map((index) => [
    `.agents/commands/service-${index}.md`,
    `---\ndescription: Look after service ${index}\n---\n${body}${index}\n`,
  ]),
);

const yaml = 'quick_commands:\n  greet: { type: exec, command: "echo Hello" }\n';

export default (): Promise<Figure[]> =>
  withWheelhouse(
    async ({ api, spaceId, createConversation }) => {
      const conversationId = await createConversation();
      await api.extension.saveQuickCommands.mutate({ spaceId, yaml });
      const catalog = await api.command.catalog.query({ conversationId });
      const median = async (work: () => Promise<unknown>) => percentile(await repeat(15, () => timed(work)), 50);
      const expand = await median(() => api.command.expand.query({ conversationId, text: "/service-4990 this" }));
      const check = await median(() => api.extension.checkQuickCommands.query({ spaceId, yaml }));
      const exec = await median(() => api.command.submit.mutate({ conversationId, text: "/greet", key: randomUUID() }));
      return [
        // The bodies come to 21 MB.
        { name: "catalog-5000-size", value: JSON.stringify(catalog).length / 1000, unit: "KB", budget: 1000 },
        { name: "expand-5000", value: expand, unit: "ms", budget: 10 },
        { name: "yaml-check-5000", value: check, unit: "ms", budget: 100 },
        { name: "exec-5000", value: exec, unit: "ms", budget: 500 },
      ];
    },
    { files },
  );
