import { hasRole, type Role } from "@wheelhouse/commands";
import type { Person } from "@wheelhouse/core/people/person";
import { createContext, use } from "react";

export const MeContext = createContext<Person | null>(null);

/** The person who is signed in. The shell shows its pages to nobody else. */
export function useMe(): Person {
  const me = use(MeContext);
  if (!me) throw new Error("useMe was called outside the signed-in shell.");
  return me;
}

export const useHasRole = (least: Role): boolean => hasRole(useMe().role, least);
