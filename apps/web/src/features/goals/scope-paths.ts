/** The paths of a list with commas between them. A comma inside braces belongs to its glob. */
export function pathsIn(text: string): string[] {
  let depth = 0;
  const lines = text.replace(/[{},]/g, (sign) => {
    if (sign === ",") return depth > 0 ? sign : "\n";
    depth = Math.max(0, depth + (sign === "{" ? 1 : -1));
    return sign;
  });
  return lines.split("\n").flatMap((path) => path.trim() || []);
}
