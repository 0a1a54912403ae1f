import { conversation, withMore } from "./basics.ts";

export const procedures = {
  "search.find": ["viewer", () => ({ query: "cart" })],
  "search.locate": ["viewer", withMore(conversation, { seq: 1_000_000 }), 404],
};

export const httpRoutes = {
  export: [
    "viewer",
    (world) => ({ ...conversation(world), method: "GET", path: `/api/conversations/${world.conversationId}/export` }),
  ],
};
