import { writeFile } from "node:fs/promises";
import { commandReference } from "../src/index.ts";

await writeFile(new URL("../../../docs/commands.md", import.meta.url), commandReference());
