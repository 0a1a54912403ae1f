/** From the least to the most trusted. */
export const roles = ["viewer", "member", "admin", "owner"] as const;
export type Role = (typeof roles)[number];

export function hasRole(actual: Role, least: Role): boolean {
  return roles.indexOf(actual) >= roles.indexOf(least);
}
