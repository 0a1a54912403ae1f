export const httpRoutes = { metrics: ["admin", () => ({ method: "GET", path: "/api/metrics" })] };
