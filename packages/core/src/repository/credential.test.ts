import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "@wheelhouse/testing/database";
import { expect, test } from "vitest";
import { generateDeployKey, sealCredential, unsealCredential } from "./credential.ts";

test("a token is stored encrypted, without the space that pasting added", () => {
  const sealed = sealCredential({ kind: "token", token: " secret-token\n" });
  expect(sealed).not.toContain("secret-token");
  expect(unsealCredential(sealed)).toEqual({ kind: "token", token: "secret-token" });
});

test("a token of two lines is refused", () => {
  expect(() => sealCredential({ kind: "token", token: "one\ntwo" })).toThrow("one line");
});

test("OpenSSH reads a generated deploy key and derives the same public half", () => {
  const { privateKey, publicKey } = generateDeployKey();
  const file = join(temporaryFolder(), "key");
  writeFileSync(file, privateKey, { mode: 0o600 });
  expect(execFileSync("ssh-keygen", ["-y", "-f", file], { encoding: "utf8" }).trim()).toBe(publicKey);
});
