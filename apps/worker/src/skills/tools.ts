import { posix } from "node:path";
import { type Entry, findEntry } from "@wheelhouse/commands";
import { loadBlobs } from "@wheelhouse/core/blobs/store";
import { loadCatalog } from "@wheelhouse/core/catalog/load-catalog";
import { withBundles } from "@wheelhouse/core/extensions/bundle";
import { installedIn } from "@wheelhouse/core/extensions/installed";
import { Refusal } from "@wheelhouse/core/refusal";
import { skillTool } from "@wheelhouse/core/skills/tools";
import type { TurnContext } from "../runs/toolbox.ts";
import { writeInCheckout } from "../tools/checkout-files.ts";
import { implement, type Tool } from "../tools/tool.ts";

const copies = ".wheelhouse/skills";
const listedAtMost = 100;

/** Copies an installed skill into the checkout, since a script can be run only from there. Says where it is. */
async function unpack({ name, plugin, path = "" }: Entry, { spaceId, dir }: TurnContext): Promise<string> {
  const { skills, plugins } = await installedIn(spaceId);
  const rows: { name: string; index: string }[] = plugin ? plugins : skills;
  const [bundle] = await withBundles(
    spaceId,
    rows.filter((row) => row.name === (plugin ?? name)),
  );
  const folder = `${posix.dirname(path)}/`;
  const files = bundle?.files.filter((file) => file.path.startsWith(folder)) ?? [];
  if (!bundle || files.length < 2) return "It has no other files.";

  // Each version has a folder of its own, so that no file of an earlier one lingers in it.
  const root = `${copies}/${bundle.index.slice(0, 8)}`;
  const blobs = await loadBlobs(
    spaceId,
    files.map(({ hash }) => hash),
  );
  await writeInCheckout(dir, `${copies}/.gitignore`, "*\n");
  for (const file of files) await writeInCheckout(dir, `${root}/${file.path}`, blobs.get(file.hash) ?? "");
  const names = files.slice(0, listedAtMost).map((file) => file.path.slice(folder.length));
  const more = files.length > listedAtMost ? `, and ${files.length - listedAtMost} more` : "";
  return `Its files are in ${root}/${folder}: ${names.join(", ")}${more}. Run a script through its interpreter.`;
}

const skill = implement(skillTool, async ({ name }, context: TurnContext) => {
  const { space, lease } = context.turn;
  const { catalog } = await loadCatalog(space, lease.conversation.state.index);
  // A plugin's skills name each other without the plugin in front.
  const entry =
    findEntry(catalog, { type: "skill", name, argText: "" }) ??
    catalog.entries.find(({ kind, calls }) => kind === "skill" && calls.includes(name));
  if (!entry) throw new Refusal(`There is no skill named ${name}. Use a name from the list of skills.`);
  const where =
    entry.source === "repository"
      ? `Its files are in ${posix.dirname(entry.path ?? "")}/.`
      : await unpack(entry, context);
  return `The skill "${entry.name}". ${where}\n\n${entry.body}`;
});

export const skillToolbox: Tool<TurnContext>[] = [skill];
