import { conversation, space } from "./basics.ts";

export const procedures = {
  "inbox.marks": ["viewer", space],
  "inbox.seen": ["viewer", conversation],
};
