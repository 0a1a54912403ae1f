import { defineConfig } from "vitest/config";

const pure = "packages/commands/src/**/*.test.ts";
const database = {
  globalSetup: "packages/testing/src/global-setup.ts",
  setupFiles: "packages/testing/src/file-setup.ts",
};

export default defineConfig({
  test: {
    testTimeout: 60_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    expect: { poll: { timeout: 30_000, interval: 25 } },
    projects: [
      { extends: true, test: { name: "pure", include: [pure] } },
      {
        extends: true,
        test: {
          ...database,
          name: "database",
          include: ["{apps,packages}/*/src/**/*.test.ts", "e2e/**/*.test.ts"],
          exclude: [pure],
        },
      },
      {
        extends: true,
        test: {
          ...database,
          name: "redis",
          // Between them they use every queue and channel. `WHEELHOUSE_TEST_BACKEND=redis` runs any other on Redis.
          include: ["e2e/{main-job,runs,crash,approvals}.test.ts"],
          env: { WHEELHOUSE_TEST_BACKEND: "redis" },
        },
      },
    ],
  },
});
