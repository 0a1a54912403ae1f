import { deepEqual } from "node:assert/strict";
import { startMockModel } from "@wheelhouse/testing/mock-model";

/** The mock provider as an OpenAI-compatible server with one model, to be entered on the settings page. */
export async function startProvider(key = "sk-test-7c1d90e4b2a6") {
  const mock = Object.assign(await startMockModel(), { key, listed: ["small"] });
  return {
    input: { id: "local", kind: "compatible", baseUrl: `${mock.url}/v1`, key, models: [{ id: "small" }] },
    /** Throws if a request was refused for anything but a wrong key, which tests enter on purpose. */
    close() {
      void mock.stop();
      deepEqual(
        mock.rejections.filter(({ kind }) => kind !== "auth"),
        [],
      );
    },
  };
}
