import { readdirSync, readFileSync } from "node:fs";

/** A process can end at any moment; then there is nothing to read or signal. */
export function unlessGone<T>(touch: () => T): T | undefined {
  try {
    return touch();
  } catch {
    return undefined;
  }
}

export const kill = (pid: number) => unlessGone(() => process.kill(pid, "SIGKILL"));

/**
 * Ends the groups, every process whose environment holds `mark`, and their descendants: a daemon leaves its group and
 * its parent, but keeps its environment. Without /proc, only the groups are found.
 */
export function killAll(groups: number[], mark: string): void {
  const found = new Set<number>();
  // Stopped first and killed last, so that none can fork or be orphaned between two looks.
  for (let before = -1; before < found.size; ) {
    before = found.size;
    for (const pid of (unlessGone(() => readdirSync("/proc")) ?? []).map(Number).filter(Boolean)) {
      if (found.has(pid)) continue;
      const about = (file: string) => unlessGone(() => readFileSync(`/proc/${pid}/${file}`, "latin1")) ?? "";
      const stat = about("stat");
      const [, parent = 0, , session = 0] = stat
        .slice(stat.lastIndexOf(")") + 2)
        .split(" ")
        .map(Number);
      if (found.has(parent) || groups.includes(session) || about("environ").includes(mark)) {
        found.add(pid);
        unlessGone(() => process.kill(pid, "SIGSTOP"));
      }
    }
  }
  for (const pid of [...found, ...groups.map((group) => -group)]) kill(pid);
}
