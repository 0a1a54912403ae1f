/** On a clash, the earlier folder wins. */
export const commandFolders: readonly string[] = [
  ".agents/commands",
  ".agent/commands",
  ".claude/commands",
  ".codex/commands",
  ".opencode/commands",
  ".codex/prompts",
  ".opencode/command",
];

export const skillFolders: readonly string[] = [
  ".agents/skills",
  ".agent/skills",
  ".claude/skills",
  ".codex/skills",
  ".opencode/skills",
];

/** The folders that hold one source's files. The empty string is the source's root. */
export type Layout = { commands: readonly string[]; skills: readonly string[] };

export const repositoryLayout: Layout = { commands: commandFolders, skills: skillFolders };

/** What a path is, its name, and the rank of its folder. */
export type Place = { kind: "file" | "skill"; name: string; rank: number };

export function locate(path: string, layout: Layout): Place | undefined {
  const clean = path.replaceAll("\\", "/").replace(/^\.\//, "").normalize("NFC");
  const skill = inside(clean, layout.skills);
  const folder = skill?.parts.at(-2);
  if (skill && folder && /\/skill\.md$/i.test(clean)) return { kind: "skill", name: folder, rank: skill.rank };

  const command = inside(clean, layout.commands);
  // `._name.md` is the resource fork that macOS leaves beside a file in archives and on shared disks.
  if (!command || !/^(?!readme\.md$|\._).+\.md$/is.test(command.parts.at(-1) ?? "")) return undefined;
  return { kind: "file", name: command.parts.join(":").slice(0, -".md".length), rank: command.rank };
}

function inside(path: string, folders: readonly string[]): { parts: string[]; rank: number } | undefined {
  const lower = path.toLowerCase();
  const rank = folders.findIndex((folder) => !folder || lower.startsWith(`${folder}/`));
  return rank < 0 ? undefined : { parts: path.slice(folders[rank]?.length).split("/").filter(Boolean), rank };
}

/** Whether a path, relative to a repository's root, is a command file or a skill's SKILL.md. */
export function isCatalogPath(path: string): boolean {
  return locate(path, repositoryLayout) !== undefined;
}
