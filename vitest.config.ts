import { defineConfig } from "vitest/config";

const pure = "packages/commands/src/**/*.test.ts";

export default defineConfig({
  test: {
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
    projects: [
      { extends: true, test: { name: "pure", include: [pure] } },
      {
        extends: true,
        test: {
          name: "database",
          include: ["{apps,packages}/*/src/**/*.test.ts", "e2e/**/*.test.ts"],
          exclude: [pure],
          globalSetup: "packages/testing/src/global-setup.ts",
          setupFiles: "packages/testing/src/file-setup.ts",
        },
      },
    ],
  },
});
