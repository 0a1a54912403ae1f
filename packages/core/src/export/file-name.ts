/** At four bytes each, with the date and a number, still under the 255 bytes that file systems take. */
const mostCharacters = 50;

/** Letters and digits of any script stay. Nothing else can then be a path, a flag or a device's name. */
export function exportName(title: string, at: Date): string {
  const words = title.normalize("NFC").match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? ["conversation"];
  const stem = [...words.join("-")].slice(0, mostCharacters).join("").replace(/-$/, "");
  return `${stem}-${at.toISOString().slice(0, 10)}.html`;
}
