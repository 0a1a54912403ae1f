import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Figure } from "../harness/feature.ts";
import { percentile, range, repeat, timed } from "../harness/timing.ts";
import { withWheelhouse } from "../harness/wheelhouse.ts";

const pathOf = (index: number) => `src/${index % 200}/file-${index}.ts`;
const files = Object.fromEntries(range(20_000).map((index) => [pathOf(index), `export const value = ${index};\n`]));

const median = async (work: () => Promise<unknown>) => percentile(await repeat(7, () => timed(work)), 50);

export default (): Promise<Figure[]> =>
  withWheelhouse(
    async ({ api, dataDir, spaceId, createConversation }) => {
      const conversationId = await createConversation();
      const write = (path: string, text: string) =>
        writeFileSync(join(dataDir, "spaces", spaceId, "checkouts", conversationId, path), text);
      for (const index of range(1000)) write(pathOf(index), `export const value = -${index};\n`);
      write("huge.ts", "export const line = 1;\n".repeat(200_000));

      const list = () => api.checkout.changes.query({ conversationId });
      const { trees } = await list();
      const diff = (path: string) => median(() => api.checkout.diff.query({ conversationId, path, trees }));
      return [
        { name: "list-1000-of-20000", value: await median(list), unit: "ms", budget: 1000 },
        { name: "diff-of-a-file", value: await diff(pathOf(0)), unit: "ms", budget: 150 },
        { name: "diff-of-a-huge-file", value: await diff("huge.ts"), unit: "ms", budget: 500 },
      ];
    },
    { files },
  );
