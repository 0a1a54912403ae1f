import type { Role } from "@wheelhouse/commands";

/** What each role may do, to follow "can". */
export const powers: Record<Role, string> = {
  viewer: "read and export conversations",
  member: "talk to agents, run commands and push",
  admin: "work with agents, and manage people, spaces, models and budgets",
  owner: "manage everything, and reach the server's own disk and shell",
};
