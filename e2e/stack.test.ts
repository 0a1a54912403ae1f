import { startStack } from "@wheelhouse/testing/stack";
import { expect, onTestFinished, test } from "vitest";

test("an account survives kill -9 of both services and Postgres at once", async () => {
  const stack = await startStack({ ownCluster: true });
  onTestFinished(stack.stop);
  await stack.token("owner@example.com");

  await stack.kill("all");
  await expect(stack.sql("SELECT 1")).rejects.toThrow();
  await stack.restart();

  expect(await stack.sql('SELECT email FROM "User"')).toEqual([{ email: "owner@example.com" }]);
});
