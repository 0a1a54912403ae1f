import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { sealCredential } from "@wheelhouse/core/repository/credential";
import { startGitServer } from "@wheelhouse/testing/git-server";
import { commitFiles, git } from "@wheelhouse/testing/repository";
import { afterAll, expect, test } from "vitest";
import { startCheckout } from "../checkout/test-checkout.ts";

const server = await startGitServer();
afterAll(() => server.close());

async function startHosted() {
  let bare = "";
  const talk = await startCheckout({ a: "one" }, async (source) => {
    const published = await server.publish(source);
    bare = published.bare;
    return { repoUrl: published.url, sealedCredential: sealCredential({ kind: "token", token: server.token }) };
  });
  return { ...talk, bare, branch: `wheelhouse/${talk.checkout.conversationId}` };
}

test("a push goes to the conversation's branch alone, credits the person and is never forced", async () => {
  const talk = await startHosted();
  const main = await git(talk.bare, "rev-parse", "main");
  await expect(talk.ask("push-branch")).rejects.toThrow("nothing to push");
  await talk.git("switch", "-c", "main");
  await talk.git("config", "remote.origin.push", "+HEAD:refs/heads/main");
  await commitFiles(talk.dir, { a: "two" });
  await talk.git("tag", "v1");

  const pushed = await talk.ask("push-branch");
  expect(pushed.pullRequestUrl).toContain(`/compare/main...${talk.branch}?quick_pull=1&title=Cart`);
  expect(await git(talk.bare, "show-ref")).toBe(`${main} refs/heads/main\n${pushed.commit} refs/heads/${talk.branch}`);
  expect(await git(talk.bare, "log", "--format=%an", `main..${talk.branch}`)).toBe("Member\nTest");
  expect(await talk.ask("list-changes")).toMatchObject({ pushed: true });
  expect(await talk.ask("push-branch")).toEqual(pushed);

  await talk.git("reset", "--hard", main);
  await commitFiles(talk.dir, { a: "rewritten" });
  await expect(talk.ask("push-branch")).rejects.toThrow("never forced");
  expect(await git(talk.bare, "rev-parse", talk.branch)).toBe(pushed.commit);
  expect(await talk.ask("list-changes")).toMatchObject({ pushed: false, ahead: 1 });
});

test("a push that the host refuses says why", async () => {
  const talk = await startHosted();
  await commitFiles(talk.dir, { a: "two" });
  writeFileSync(join(talk.bare, "hooks/pre-receive"), "#!/bin/sh\necho Sign your commits; exit 1", { mode: 0o755 });
  await expect(talk.ask("push-branch")).rejects.toThrow(/rejected the push.*Sign your commits/);
  await git(talk.bare, "config", "http.receivepack", "false");
  await expect(talk.ask("push-branch")).rejects.toThrow("may not write");
});

test("no push carries a file that LFS should hold or git-crypt should hide, in any of its commits", async () => {
  const talk = await startCheckout({
    ".gitattributes": "*.psd filter=lfs\n*.key filter=git-crypt\n*.nb filter=tidy\n",
  });
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 3\n`;
  await commitFiles(talk.dir, { "a.psd": pointer, "empty.psd": "", "a.key": "\0GITCRYPT\0x", "a.nb": "{}" });
  const { commit } = await talk.ask("push-branch");
  await commitFiles(talk.dir, { "d/a b.key": "plain" });
  await commitFiles(talk.dir, { "d/a b.key": "" });
  await expect(talk.ask("push-branch")).rejects.toThrow("holds d/a b.key without the git-crypt filter");
  await talk.git("reset", "--hard", commit);
  await commitFiles(talk.dir, { "a.psd": Buffer.alloc(200_000) });
  await expect(talk.ask("push-branch")).rejects.toThrow("holds a.psd without the lfs filter");
});

test("a space without a remote is pointed to the patch", async () => {
  const talk = await startCheckout({}, async () => ({ repoUrl: null }));
  await expect(talk.ask("push-branch")).rejects.toThrow("Download a patch");
});
