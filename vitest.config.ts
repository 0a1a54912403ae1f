import { defineConfig } from "vitest/config";

const pure = "packages/commands/src/**/*.test.ts";
const database = {
  globalSetup: "packages/testing/src/global-setup.ts",
  setupFiles: "packages/testing/src/file-setup.ts",
};

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // More than the cores of a small machine, since tests also wait.
    maxWorkers: 3,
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
          include: ["e2e/**/*.test.ts"],
          exclude: [
            // These start their own services, on a backend of their own choice.
            "e2e/{full-disk,package,scale-out,start}.test.ts",
            // These use queues and events only as the others do, and the suite has 15 minutes.
            "e2e/{accounts,context-sequences,demo,export-and-search,extensions,history,isolation,mcp*,reclaiming,status}.test.ts",
            "e2e/{backup,security}/**",
          ],
          env: { WHEELHOUSE_TEST_BACKEND: "redis" },
        },
      },
    ],
  },
});
