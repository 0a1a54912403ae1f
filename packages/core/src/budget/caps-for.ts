import type { Space } from "../spaces/space.ts";
import { type Cap, spaceCap } from "./caps.ts";

/** The caps that hold for any call that this person causes in this space. */
export async function capsFor(space: Space, _userId: string): Promise<Cap[]> {
  return [spaceCap(space)];
}
