import { unseal } from "../secrets/seal.ts";
import type { Space } from "./space.ts";

/** The space's sandbox variables. They are stored as one sealed JSON object. */
export const variablesOf = (space: Pick<Space, "sealedVariables">): Record<string, string> =>
  space.sealedVariables ? JSON.parse(unseal(space.sealedVariables)) : {};
