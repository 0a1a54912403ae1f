import { none } from "./basics.ts";

export const procedures = {
  "audit.list": ["admin", () => ({})],
  "space.stranded": ["owner", none],
  "space.recover": ["owner", ({ spaceId, people }) => ({ strandedId: spaceId, userId: people.admin.id }), 404],
};

export const httpRoutes = {
  "provider sign-in": ["anyone", () => ({ method: "POST", path: "/api/auth/oidc", body: "{}" })],
  "provider callback": ["anyone", () => ({ method: "GET", path: "/api/auth/oidc/callback" })],
};
