import { findEntry } from "../catalog/lookup.ts";
import type { Catalog, Entry } from "../catalog/types.ts";
import type { EntryLine } from "../line/types.ts";
import { findSkillPlaceholders } from "./placeholders.ts";
import { expandTemplate, fill } from "./template.ts";

/** The prompt for a file, skill or plugin line, from the catalog that parsed it, with its bodies. */
export function expandLine(line: EntryLine, catalog: Catalog): string {
  const entry = findEntry(catalog, line);
  if (entry?.body === undefined) throw new Error(`This catalog holds no prompt for the ${line.type} /${line.name}.`);
  if (entry.kind !== "skill") return expandTemplate(entry.body, line.argText, { argumentHint: entry.argumentHint });
  return [
    `Apply the skill "${entry.name}". ${whereabouts(entry)}`,
    fill(entry.body, findSkillPlaceholders(entry.body), line.argText).text,
    ...(line.argText ? [`The request, in the person's own words:\n${line.argText}`] : []),
  ].join("\n\n");
}

function whereabouts({ name, path = "", source }: Entry): string {
  if (source !== "repository")
    return `The skill tool gives you any other files that it names; without it, read skill://${name}/<file>.`;
  return `Its folder is ${path.slice(0, -"/SKILL.md".length)}; paths in it are relative to that folder.`;
}
