import { wheelhouse } from "@wheelhouse/testing/cli";
import { temporaryFolder } from "@wheelhouse/testing/database";
import { freePort } from "@wheelhouse/testing/ports";
import { expect, onTestFinished } from "vitest";

export const newInstallation = async (env = {}) => ({
  PORT: String(await freePort()),
  WHEELHOUSE_DATA_DIR: temporaryFolder(),
  ...env,
});

export const health = (env) =>
  fetch(`http://127.0.0.1:${env.PORT}/api/health`).then(
    (response) => response.status,
    () => "down",
  );

/** Runs `start`, `web` or `worker` through the launcher, until the test ends. */
export async function launch(command, env) {
  const child = wheelhouse([command], env);
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (text) => {
      output += text;
    });
  onTestFinished(async () => {
    child.kill();
    await child;
  });
  if (command !== "worker") {
    await expect.poll(() => output.includes("is ready") || child.exitCode !== null).toBe(true);
    expect(output).toContain("Wheelhouse is ready at");
  }
  return { child, output: () => output };
}
