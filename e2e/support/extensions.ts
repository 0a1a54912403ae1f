/** Files by path, as an upload carries them. */
export const upload = (files) =>
  Object.entries(files).map(([path, content]) => ({ path, base64: Buffer.from(content).toString("base64") }));

/** Quick-command YAML with these entries. JSON is YAML too. */
export const quickYaml = (entries) =>
  `quick_commands:\n${Object.entries(entries)
    .map(([name, entry]) => `  ${name}: ${JSON.stringify(entry)}\n`)
    .join("")}`;

export const exec = (command, more = {}) => ({ type: "exec", command, ...more });
export const alias = (target) => ({ type: "alias", target });

export const plugin = {
  ".claude-plugin/plugin.json": '{ "name": "kit" }',
  "commands/ship.md": "---\ndescription: Ship it\n---\nShip $1 carefully.",
  "skills/notes/SKILL.md": "---\ndescription: Write release notes\n---\nFollow template.md.",
  "skills/notes/template.md": "## Added\n",
  "quick_commands.yaml": quickYaml({ hi: exec("echo hi from kit") }),
};
